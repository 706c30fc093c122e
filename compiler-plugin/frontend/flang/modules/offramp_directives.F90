! The calls that stand for directives while Flang analyses a file. The plugin removes them all, so
! nothing defines these routines. It knows them by the names offramp_directive_ROLE_*.
#define BY_KIND(name, type) \
  pure subroutine name(id, x); integer(8), value :: id; type, value :: x; end subroutine
#define TEST(name, type) \
  pure logical(4) function name(x); type, value :: x; end function
#define MARK(name) pure subroutine name(id); integer(8), value :: id; end subroutine

module offramp_directives
  implicit none
  private
  public :: offramp_variable, offramp_value, offramp_true
  public :: offramp_begin, offramp_done, offramp_step, offramp_end

  interface offramp_variable
    pure subroutine offramp_directive_variable(id, x)
      integer(8), value :: id
      class(*), intent(in), optional :: x(..)
    end subroutine
  end interface

  interface offramp_value
    BY_KIND(offramp_directive_value_i1, integer(1))
    BY_KIND(offramp_directive_value_i2, integer(2))
    BY_KIND(offramp_directive_value_i4, integer(4))
    BY_KIND(offramp_directive_value_i8, integer(8))
    BY_KIND(offramp_directive_value_l1, logical(1))
    BY_KIND(offramp_directive_value_l2, logical(2))
    BY_KIND(offramp_directive_value_l4, logical(4))
    BY_KIND(offramp_directive_value_l8, logical(8))
  end interface

  interface offramp_true
    TEST(offramp_directive_true_i4, integer(4))
    TEST(offramp_directive_true_i8, integer(8))
    TEST(offramp_directive_true_l1, logical(1))
    TEST(offramp_directive_true_l2, logical(2))
    TEST(offramp_directive_true_l4, logical(4))
    TEST(offramp_directive_true_l8, logical(8))
  end interface

  interface offramp_done
    pure logical(4) function offramp_directive_done(id)
      integer(8), value :: id
    end function
  end interface

  interface offramp_begin
    MARK(offramp_directive_begin)
  end interface

  interface offramp_step
    MARK(offramp_directive_step)
  end interface

  interface offramp_end
    MARK(offramp_directive_end)
  end interface
end module
