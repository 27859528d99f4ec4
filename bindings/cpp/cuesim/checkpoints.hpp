// Checkpoints and clones. An engine that is made from one has no handlers.
#pragma once

#include <cstring>
#include <type_traits>

#include "call.hpp"

namespace cuesim::detail {

template <class Self>
class Checkpoints {
 public:
#include "generated/checkpoints.inc"

  /// Sets the host's own block, which checkpoints and clones carry.
  template <class Item>
  void set_checkpoint_data(const std::vector<Item>& items) {
    static_assert(std::is_trivially_copyable_v<Item>, "a checkpoint holds plain bytes");
    const auto size = static_cast<std::int64_t>(items.size() * sizeof(Item));
    check(cuesim_checkpoint_set_data(handle(this), items.data(), size));
  }

  template <class Item>
  std::vector<Item> checkpoint_data() const {
    static_assert(std::is_trivially_copyable_v<Item>, "a checkpoint holds plain bytes");
    const Bytes bytes = ask_list<std::byte>(cuesim_checkpoint_data, handle(this));
    if (bytes.size() % sizeof(Item) != 0) {
      throw Error(CUESIM_ERROR_ARGUMENT, "the checkpoint's data is not of the type asked for");
    }
    std::vector<Item> items(bytes.size() / sizeof(Item));
    if (!items.empty()) std::memcpy(items.data(), bytes.data(), bytes.size());
    return items;
  }
};

}  // namespace cuesim::detail
