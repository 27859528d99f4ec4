! Streams 500 records, and ends without freeing its engine.
program never_frees
  use, intrinsic :: iso_fortran_env, only: int32, dp => real64
  use cuesim, only: cuesim_engine
  implicit none
  type(cuesim_engine) :: engine
  integer(int32) :: i

  call engine%create()
  call engine%stream_trace("trace.csv")
  do i = 1, 500
    call engine%observe("step", real(i, dp))
  end do
end program never_frees
