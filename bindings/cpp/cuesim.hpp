// cuesim for C++17 and later: owning types, lambdas as handlers, typed payloads, and exceptions.
//
// This layer only forwards. cuesim.h documents what each call does, and its constants serve here.
#ifndef CUESIM_HPP
#define CUESIM_HPP

#include "cuesim/child.hpp"
#include "cuesim/coroutine.hpp"
#include "cuesim/engine.hpp"
#include "cuesim/error.hpp"
#include "cuesim/plan.hpp"
#include "cuesim/scenario.hpp"
#include "cuesim/study.hpp"

#endif
