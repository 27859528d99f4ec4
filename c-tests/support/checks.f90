! Assertions for the Fortran tests. The first that fails says what it was about, and stops.
module checks
  use, intrinsic :: iso_fortran_env, only: error_unit, int32, int64, real64
  implicit none
  private

  public :: expect, expect_equal, expect_contains, expect_failure, file_text, lines

  !> The tests and cuesim's module may each be compiled with `-fdefault-integer-8`, or without.
  interface expect
    module procedure expect_4_bytes, expect_8_bytes
  end interface expect

  !> Exact, also for reals and for the length of text.
  interface expect_equal
    module procedure equal_32_32, equal_32_64, equal_64_32, equal_64_64
    module procedure equal_real, equal_reals, equal_text
  end interface expect_equal

contains

  subroutine expect_4_bytes(condition, subject)
    logical(int32), intent(in) :: condition
    character(*), intent(in) :: subject
    call expect_8_bytes(logical(condition, int64), subject)
  end subroutine expect_4_bytes

  subroutine expect_8_bytes(condition, subject)
    logical(int64), intent(in) :: condition
    character(*), intent(in) :: subject
    if (condition) return
    write (error_unit, "(2a)") "failed: ", subject
    error stop 1
  end subroutine expect_8_bytes

  subroutine equal_32_32(actual, expected, subject)
    integer(int32), intent(in) :: actual, expected
    character(*), intent(in) :: subject
    call equal_64_64(int(actual, int64), int(expected, int64), subject)
  end subroutine equal_32_32

  subroutine equal_32_64(actual, expected, subject)
    integer(int32), intent(in) :: actual
    integer(int64), intent(in) :: expected
    character(*), intent(in) :: subject
    call equal_64_64(int(actual, int64), expected, subject)
  end subroutine equal_32_64

  subroutine equal_64_32(actual, expected, subject)
    integer(int64), intent(in) :: actual
    integer(int32), intent(in) :: expected
    character(*), intent(in) :: subject
    call equal_64_64(actual, int(expected, int64), subject)
  end subroutine equal_64_32

  subroutine equal_64_64(actual, expected, subject)
    integer(int64), intent(in) :: actual, expected
    character(*), intent(in) :: subject
    if (actual /= expected) write (error_unit, *) actual, "is not", expected
    call expect(actual == expected, subject)
  end subroutine equal_64_64

  subroutine equal_real(actual, expected, subject)
    real(real64), intent(in) :: actual, expected
    character(*), intent(in) :: subject
    call equal_reals([actual], [expected], subject)
  end subroutine equal_real

  subroutine equal_reals(actual, expected, subject)
    real(real64), intent(in) :: actual(:), expected(:)
    character(*), intent(in) :: subject
    logical :: same
    same = size(actual) == size(expected)
    if (same) same = all(actual == expected)
    if (.not. same) write (error_unit, *) actual, "is not", expected
    call expect(same, subject)
  end subroutine equal_reals

  subroutine equal_text(actual, expected, subject)
    character(*), intent(in) :: actual, expected, subject
    call expect(len(actual) == len(expected) .and. actual == expected, &
                subject//": `"//actual//"` is not `"//expected//"`")
  end subroutine equal_text

  subroutine expect_contains(text, part)
    character(*), intent(in) :: text, part
    call expect(index(text, part) > 0, "`"//trim(text)//"` lacks `"//part//"`")
  end subroutine expect_contains

  !> A call gave this status, and a message with `part` in it.
  subroutine expect_failure(stat, errmsg, expected, part)
    integer(int32), intent(in) :: stat, expected
    character(*), intent(in) :: errmsg, part
    call expect_equal(stat, expected, "the status that goes with `"//part//"`")
    call expect_contains(errmsg, part)
  end subroutine expect_failure

  function file_text(path) result(text)
    character(*), intent(in) :: path
    character(:), allocatable :: text
    integer(int32) :: unit, length
    open (newunit=unit, file=path, access="stream", status="old", action="read")
    inquire (unit, size=length)
    allocate (character(length) :: text)
    read (unit) text
    close (unit)
  end function file_text

  !> The text with a new line for each semicolon.
  pure function lines(text)
    character(*), intent(in) :: text
    character(len(text)) :: lines
    integer(int32) :: i
    do i = 1, len(text)
      lines(i:i) = merge(new_line("a"), text(i:i), text(i:i) == ";")
    end do
  end function lines
end module checks
