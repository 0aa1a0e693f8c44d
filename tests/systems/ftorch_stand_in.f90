! FTorch's argument lists for rank-3 arrays. Each call prints the shape, layout and memory that it
! was given, so that a test can run the advised Fortran without libtorch.
module ftorch
  use iso_c_binding
  implicit none
  integer, parameter :: torch_kCPU = 0, torch_kFloat32 = 32, torch_kFloat64 = 64
  type torch_tensor
  end type
  interface torch_tensor_from_array
    module procedure with_layout, with_permute_dims
  end interface
contains
  subroutine with_layout(tensor, data_in, layout, device_type, permute_shape)
    type(torch_tensor) :: tensor
    real(8), pointer, contiguous, intent(in) :: data_in(:,:,:)
    integer :: layout(3), device_type
    logical, optional :: permute_shape
    print '(*(i4))', merge(1, 0, present(permute_shape)), shape(data_in), layout, nint(data_in)
  end subroutine

  subroutine with_permute_dims(tensor, data_in, device_type, permute_dims)
    type(torch_tensor) :: tensor
    real(8), pointer, contiguous, intent(in) :: data_in(:,:,:)
    integer :: device_type, dims(3)
    integer, optional :: permute_dims(3)
    dims = [1, 2, 3]
    if (present(permute_dims)) dims = permute_dims
    print '(*(i4))', 2, shape(data_in), dims, nint(data_in)
  end subroutine

  subroutine torch_tensor_from_blob(tensor, data, ndims, tensor_shape, layout, dtype, device_type)
    type(torch_tensor) :: tensor
    type(c_ptr) :: data
    integer :: ndims, layout(ndims), dtype, device_type
    integer(c_int64_t) :: tensor_shape(ndims)
    real(8), pointer :: memory(:)
    if (dtype /= torch_kFloat64) error stop "wrong dtype"
    call c_f_pointer(data, memory, [product(tensor_shape)])
    print '(*(i4))', 0, tensor_shape, layout, nint(memory)
  end subroutine
end module
