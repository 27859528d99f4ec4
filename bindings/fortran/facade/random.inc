  ! Random draws. Each distribution has a function for one value, and a subroutine that fills an
  ! array with the same values as that many calls would give.

  !> The stream of that name, or else the engine's own. It needs no freeing.
  type(cuesim_stream) function engine_random(self, name, stat, errmsg) result(stream)
    class(cuesim_engine), intent(in) :: self
    character(*), intent(in), optional :: name
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    stream%id = CUESIM_DEFAULT_STREAM
    status = CUESIM_OK
    if (present(name)) status = cuesim_random_stream(self%handle, c_text(name), stream%id)
    stream%engine = merge(self%handle, c_null_ptr, status == CUESIM_OK)
    call check(status, stat, errmsg)
  end function engine_random

  real(real64) function draw_uniform(self, low, high, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: low, high
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: values(1)
    values = 0
    call fill_uniform(self, low, high, values, stat, errmsg)
    value = values(1)
  end function draw_uniform

  subroutine fill_uniform(self, low, high, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: low, high
    real(real64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_uniform(self%engine, self%id, low, high, size(values, kind=int64), &
                                   values)
    call check(status, stat, errmsg)
  end subroutine fill_uniform

  integer(int64) function draw_integer(self, low, high, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    integer(int64), intent(in) :: low, high
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int64) :: values(1)
    values = 0
    call fill_integer(self, low, high, values, stat, errmsg)
    value = values(1)
  end function draw_integer

  subroutine fill_integer(self, low, high, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    integer(int64), intent(in) :: low, high
    integer(int64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_integer(self%engine, self%id, low, high, size(values, kind=int64), &
                                   values)
    call check(status, stat, errmsg)
  end subroutine fill_integer

  logical function draw_bernoulli(self, probability, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: probability
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical :: values(1)
    values = .false.
    call fill_bernoulli_default(self, probability, values, stat, errmsg)
    value = values(1)
  end function draw_bernoulli

  subroutine fill_bernoulli_default(self, probability, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: probability
    logical, intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    integer(int32), allocatable :: flags(:)
    allocate (flags(size(values, kind=int64)))
    status = cuesim_random_bernoulli(self%engine, self%id, probability, size(values, kind=int64), &
                                     flags)
    if (status == CUESIM_OK) values = flags /= 0
    call check(status, stat, errmsg)
  end subroutine fill_bernoulli_default

  subroutine fill_bernoulli_other(self, probability, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: probability
    logical(other_logical), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical, allocatable :: copy(:)
    allocate (copy(size(values, kind=int64)))
    call fill_bernoulli_default(self, probability, copy, stat, errmsg)
    if (given(stat, CUESIM_OK) == CUESIM_OK) values = copy
  end subroutine fill_bernoulli_other

  real(real64) function draw_exponential(self, mean, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mean
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: values(1)
    values = 0
    call fill_exponential(self, mean, values, stat, errmsg)
    value = values(1)
  end function draw_exponential

  subroutine fill_exponential(self, mean, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mean
    real(real64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_exponential(self%engine, self%id, mean, size(values, kind=int64), values)
    call check(status, stat, errmsg)
  end subroutine fill_exponential

  real(real64) function draw_normal(self, mean, deviation, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mean, deviation
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: values(1)
    values = 0
    call fill_normal(self, mean, deviation, values, stat, errmsg)
    value = values(1)
  end function draw_normal

  subroutine fill_normal(self, mean, deviation, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mean, deviation
    real(real64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_normal(self%engine, self%id, mean, deviation, size(values, kind=int64), &
                                  values)
    call check(status, stat, errmsg)
  end subroutine fill_normal

  real(real64) function draw_log_normal(self, mu, sigma, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mu, sigma
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: values(1)
    values = 0
    call fill_log_normal(self, mu, sigma, values, stat, errmsg)
    value = values(1)
  end function draw_log_normal

  subroutine fill_log_normal(self, mu, sigma, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mu, sigma
    real(real64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_log_normal(self%engine, self%id, mu, sigma, size(values, kind=int64), &
                                      values)
    call check(status, stat, errmsg)
  end subroutine fill_log_normal

  real(real64) function draw_gamma(self, shape, scale, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: shape, scale
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: values(1)
    values = 0
    call fill_gamma(self, shape, scale, values, stat, errmsg)
    value = values(1)
  end function draw_gamma

  subroutine fill_gamma(self, shape, scale, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: shape, scale
    real(real64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_gamma(self%engine, self%id, shape, scale, size(values, kind=int64), &
                                 values)
    call check(status, stat, errmsg)
  end subroutine fill_gamma

  real(real64) function draw_weibull(self, shape, scale, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: shape, scale
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: values(1)
    values = 0
    call fill_weibull(self, shape, scale, values, stat, errmsg)
    value = values(1)
  end function draw_weibull

  subroutine fill_weibull(self, shape, scale, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: shape, scale
    real(real64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_weibull(self%engine, self%id, shape, scale, size(values, kind=int64), &
                                   values)
    call check(status, stat, errmsg)
  end subroutine fill_weibull

  real(real64) function draw_triangular(self, low, mode, high, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: low, mode, high
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    real(real64) :: values(1)
    values = 0
    call fill_triangular(self, low, mode, high, values, stat, errmsg)
    value = values(1)
  end function draw_triangular

  subroutine fill_triangular(self, low, mode, high, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: low, mode, high
    real(real64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_triangular(self%engine, self%id, low, mode, high, &
                                      size(values, kind=int64), values)
    call check(status, stat, errmsg)
  end subroutine fill_triangular

  integer(int64) function draw_poisson(self, mean, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mean
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int64) :: values(1)
    values = 0
    call fill_poisson(self, mean, values, stat, errmsg)
    value = values(1)
  end function draw_poisson

  subroutine fill_poisson(self, mean, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: mean
    integer(int64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_poisson(self%engine, self%id, mean, size(values, kind=int64), values)
    call check(status, stat, errmsg)
  end subroutine fill_poisson

  !> An index into `weights`, from 1.
  integer(int64) function draw_choice(self, weights, stat, errmsg) result(value)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: weights(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int64) :: values(1)
    values = 0
    call fill_choice(self, weights, values, stat, errmsg)
    value = values(1)
  end function draw_choice

  subroutine fill_choice(self, weights, values, stat, errmsg)
    class(cuesim_stream), intent(in) :: self
    real(real64), intent(in) :: weights(:)
    integer(int64), intent(inout) :: values(:)
    integer(int32), intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(int32) :: status
    status = cuesim_random_choice(self%engine, self%id, weights, size(weights, kind=int64), &
                                  size(values, kind=int64), values)
    if (status == CUESIM_OK) values = values + 1
    call check(status, stat, errmsg)
  end subroutine fill_choice
