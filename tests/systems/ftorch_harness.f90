! What the programs of ftorch_cases.py share: their sizes, their types, and a model's part.
module harness
  use ftorch
  use iso_c_binding, only: c_double, c_int64_t, c_loc
  implicit none
  private :: c_double, c_int64_t, c_loc
  integer, parameter :: wp = kind(1.0), r8 = selected_real_kind(12), i2 = selected_int_kind(4)
  integer :: pcols, pver, ncol, k, in_shape(2), i
  type state_t
    real(r8), allocatable :: q(:,:,:)
    real :: t(7,3)
    real, pointer :: p(:,:)
  end type
contains
  ! Torch copies the tensor out by logical index, and then writes the negated values into it.
  subroutine run_model(tensor, writes)
    type(torch_tensor), intent(inout) :: tensor
    logical, intent(in) :: writes
    type(torch_tensor) :: seen
    integer(c_int64_t), pointer :: extents(:)
    real(c_double), allocatable, target :: values(:)
    integer :: axis
    extents => tensor%get_shape()
    allocate(values(max(1_c_int64_t, product(extents))))
    call torch_tensor_from_blob(seen, c_loc(values), size(extents), extents, &
      [(axis, axis=1,size(extents))], torch_kFloat64, torch_kCPU)
    seen = tensor
    print '(*(i0,1x))', extents
    print '(*(i0,1x))', tensor%get_stride()
    print '(*(i0,1x))', nint(values(:product(extents)))
    values = -values
    if (writes) tensor = seen
  end subroutine
end module
