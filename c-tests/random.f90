! Each Fortran draw, singly or into an array, gives the values of the C call of the same name.
program random_tests
  use, intrinsic :: iso_c_binding, only: c_null_char, c_ptr
  use, intrinsic :: iso_fortran_env, only: int32, int64, dp => real64
  use checks
  use cuesim
  use cuesim_c
  implicit none
  integer(int64), parameter :: n = 9
  real(dp), parameter :: a = 0.5_dp, b = 2, c = 7, weights(3) = [a, 0.0_dp, b]
  type(cuesim_engine) :: engine, twin
  type(cuesim_stream) :: s
  type(c_ptr) :: e
  real(dp) :: x(n), c_x(n)
  integer(int64) :: k(n), c_k(n)
  integer(int32) :: id, flags(n), stat
  logical :: heads(n)

  call engine%create(seed=3_int64)
  call twin%create(seed=3_int64)
  s = engine%random("noise")
  e = twin%c_handle()
  id = 0
  call cuesim_check(cuesim_random_stream(e, "noise"//c_null_char, id))

  x(1) = s%uniform(a, b)
  call s%fill_uniform(a, b, x(2:))
  call same_reals(cuesim_random_uniform(e, id, a, b, n, c_x), "uniform")
  x(1) = s%exponential(b)
  call s%fill_exponential(b, x(2:))
  call same_reals(cuesim_random_exponential(e, id, b, n, c_x), "exponential")
  x(1) = s%normal(a, b)
  call s%fill_normal(a, b, x(2:))
  call same_reals(cuesim_random_normal(e, id, a, b, n, c_x), "normal")
  x(1) = s%log_normal(a, b)
  call s%fill_log_normal(a, b, x(2:))
  call same_reals(cuesim_random_log_normal(e, id, a, b, n, c_x), "log-normal")
  x(1) = s%gamma(a, b)
  call s%fill_gamma(a, b, x(2:))
  call same_reals(cuesim_random_gamma(e, id, a, b, n, c_x), "gamma")
  x(1) = s%weibull(a, b)
  call s%fill_weibull(a, b, x(2:))
  call same_reals(cuesim_random_weibull(e, id, a, b, n, c_x), "Weibull")
  x(1) = s%triangular(a, b, c)
  call s%fill_triangular(a, b, c, x(2:))
  call same_reals(cuesim_random_triangular(e, id, a, b, c, n, c_x), "triangular")
  x(1) = s%beta(a, b)
  call s%fill_beta(a, b, x(2:))
  call same_reals(cuesim_random_beta(e, id, a, b, n, c_x), "beta")
  x(1) = s%pert(a, b, c)
  call s%fill_pert(a, b, c, x(2:))
  call same_reals(cuesim_random_pert(e, id, a, b, c, n, c_x), "PERT")
  x(1) = s%pareto(a, b)
  call s%fill_pareto(a, b, x(2:))
  call same_reals(cuesim_random_pareto(e, id, a, b, n, c_x), "Pareto")
  x(1) = s%empirical(weights)
  call s%fill_empirical(weights, x(2:))
  call same_reals(cuesim_random_empirical(e, id, weights, 3_int64, n, c_x), "empirical")

  k(1) = s%integer(-5_int64, n)
  call s%fill_integer(-5_int64, n, k(2:))
  stat = cuesim_random_integer(e, id, -5_int64, n, n, c_k)
  call expect(all(k == c_k), "integer")
  k(1) = s%poisson(c)
  call s%fill_poisson(c, k(2:))
  stat = cuesim_random_poisson(e, id, c, n, c_k)
  call expect(all(k == c_k), "Poisson")
  k(1) = s%binomial(n, a)
  call s%fill_binomial(n, a, k(2:))
  stat = cuesim_random_binomial(e, id, n, a, n, c_k)
  call expect(all(k == c_k), "binomial")
  k(1) = s%geometric(a)
  call s%fill_geometric(a, k(2:))
  stat = cuesim_random_geometric(e, id, a, n, c_k)
  call expect(all(k == c_k), "geometric")
  k(1) = s%choice(weights)
  call s%fill_choice(weights, k(2:))
  stat = cuesim_random_choice(e, id, weights, 3_int64, n, c_k)
  call expect(all(k == c_k + 1), "a choice counts from 1")
  heads(1) = s%bernoulli(a)
  call s%fill_bernoulli(a, heads(2:))
  stat = cuesim_random_bernoulli(e, id, a, n, flags)
  call expect(all(heads .eqv. flags == 1), "Bernoulli")
  call s%fill_bernoulli(b, heads, stat)
  call expect_equal(stat, CUESIM_ERROR_ARGUMENT, "a probability of 2")
  call expect(all(heads .eqv. flags == 1), "a failed draw leaves the array alone")

  s = engine%random()
  call s%fill_uniform(a, b, x(n:1:-1))
  x = x(n:1:-1)
  call same_reals(cuesim_random_uniform(e, CUESIM_DEFAULT_STREAM, a, b, n, c_x), "with a stride")
  call engine%reseed(3_int64)
  call expect(s%uniform(a, b) == c_x(1), "reseeding begins the stream again")
  x(1) = s%exponential(-b, stat)
  call expect_equal(stat, CUESIM_ERROR_ARGUMENT, "a negative mean")
  call engine%free()
  call twin%free()

contains

  subroutine same_reals(status, subject)
    integer(int32), intent(in) :: status
    character(*), intent(in) :: subject
    call expect_equal(status, CUESIM_OK, subject)
    call expect_equal(x, c_x, subject)
  end subroutine same_reals
end program random_tests
