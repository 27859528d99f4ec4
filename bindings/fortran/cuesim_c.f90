! Generated from cuesim.h by `make generate`. Do not edit: the header documents every name.
!
! These modules mirror the C API. Most programs want the module `cuesim` instead.

module cuesim_constants
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t
  implicit none
  public

  private :: c_int32_t, c_int64_t

end module cuesim_constants

module cuesim_c
  use, intrinsic :: iso_c_binding, only: c_int32_t, c_int64_t, c_char, c_double, c_funptr, &
      c_null_funptr, c_null_ptr, c_ptr
  use cuesim_constants
  implicit none
  public

  abstract interface
  end interface

  interface
  end interface
end module cuesim_c
