! Checkpoints and clones from Fortran: each kind of copy goes on as the original would.
module checkpoint_handlers
  use, intrinsic :: iso_fortran_env, only: int8, int32, dp => real64
  use cuesim
  implicit none
  public
  real(dp) :: heard = 0
contains
  subroutine listen(engine, event)
    type(cuesim_engine), intent(inout) :: engine
    type(cuesim_event), intent(in) :: event
    heard = heard + sum(cuesim_values(event))
  end subroutine listen
end module checkpoint_handlers

program checkpoint_tests
  use checkpoint_handlers
  use checks
  implicit none
  type(cuesim_engine) :: engine, copies(3)
  integer(int32) :: i, node, stat

  call engine%create()
  call engine%add_component("node", node, listen)
  call engine%emit(node, 3.0_dp, values=[2.5_dp])
  call engine%set_checkpoint_data([280.0_dp, 12.5_dp])
  call engine%save_checkpoint("engine.checkpoint")
  call copies(1)%load_checkpoint("engine.checkpoint")
  call copies(2)%unpack(engine%pack())
  call engine%clone(copies(3))
  do i = 1, 3
    call go_on(copies(i))
  end do
  call expect_equal(heard, 7.5_dp, "what the copies delivered")
  call engine%clone(copies(1))
  call engine%run()
  call engine%rewind(copies(1))
  call engine%run()
  call expect_equal(heard, 12.5_dp, "a rewound engine keeps its handlers")
  call copies(1)%free()
  call bytes_are_not_taken_for_reals()
  call engine%free()

contains

  subroutine go_on(copy)
    type(cuesim_engine), intent(inout) :: copy
    real(dp), allocatable :: state(:)
    call expect(copy%digest() == engine%digest(), "the digests agree")
    call copy%get_checkpoint_data(state)
    call expect_equal(state, [280.0_dp, 12.5_dp], "the host's block")
    call copy%set_handler(copy%find_component("node"), listen)
    call copy%run()
    call copy%free()
  end subroutine go_on

  subroutine bytes_are_not_taken_for_reals()
    integer(int8), allocatable :: bytes(:)
    real(dp), allocatable :: state(:)
    call engine%set_checkpoint_data(transfer("label", cuesim_bytes))
    call engine%get_checkpoint_data(bytes)
    call expect_equal(transfer(bytes, "12345"), "label", "the bytes")
    call engine%get_checkpoint_data(state, stat)
    call expect_equal(stat, CUESIM_ERROR_ARGUMENT, "five bytes as reals")
    call copies(1)%unpack(bytes, stat)
    call expect_equal(stat, CUESIM_ERROR_FORMAT, "five bytes as a checkpoint")
  end subroutine bytes_are_not_taken_for_reals
end program checkpoint_tests
