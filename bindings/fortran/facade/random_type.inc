  !> One of an engine's streams of random numbers, from `engine%random`.
  type :: cuesim_stream
    private
    type(c_ptr) :: engine = c_null_ptr
    integer(int32) :: id = CUESIM_DEFAULT_STREAM
  contains
    procedure :: uniform => draw_uniform
    procedure :: fill_uniform
    procedure :: integer => draw_integer
    procedure :: fill_integer
    procedure :: bernoulli => draw_bernoulli
    generic :: fill_bernoulli => fill_bernoulli_default, fill_bernoulli_other
    procedure, private :: fill_bernoulli_default, fill_bernoulli_other
    procedure :: exponential => draw_exponential
    procedure :: fill_exponential
    procedure :: normal => draw_normal
    procedure :: fill_normal
    procedure :: log_normal => draw_log_normal
    procedure :: fill_log_normal
    procedure :: gamma => draw_gamma
    procedure :: fill_gamma
    procedure :: weibull => draw_weibull
    procedure :: fill_weibull
    procedure :: triangular => draw_triangular
    procedure :: fill_triangular
    procedure :: poisson => draw_poisson
    procedure :: fill_poisson
    procedure :: choice => draw_choice
    procedure :: fill_choice
  end type cuesim_stream
