! A stand-in for SPEC's tomcatv, which is not free. It smooths a boundary-fitted mesh by relaxing
! Winslow's equations: nine-point residuals, then a tridiagonal solve along each line of the mesh.
! Reads m, n, a limit on sweeps, a tolerance, a relaxation factor, and x and y by columns.

subroutine relax(rows, m, n, max_sweeps, tolerance, factor, x, y, rx, ry, side, diagonal, sweeps, &
                 worst)
  implicit none
  integer, intent(in) :: rows, m, n, max_sweeps
  double precision, intent(in) :: tolerance, factor
  double precision, intent(inout) :: x(rows, n), y(rows, n)
  double precision, intent(out) :: rx(rows, n), ry(rows, n), side(rows, n), diagonal(rows, n)
  integer, intent(out) :: sweeps
  double precision, intent(out) :: worst
  integer :: i, j
  double precision :: x_i, y_i, x_j, y_j, x_ii, y_ii, x_jj, y_jj, x_ij, y_ij
  double precision :: along_i, along_j, skew, ratio

  sweeps = 0
  do
    worst = 0d0
    do j = 2, n - 1
      do i = 2, m - 1
        x_i = 0.5d0 * (x(i + 1, j) - x(i - 1, j))
        y_i = 0.5d0 * (y(i + 1, j) - y(i - 1, j))
        x_j = 0.5d0 * (x(i, j + 1) - x(i, j - 1))
        y_j = 0.5d0 * (y(i, j + 1) - y(i, j - 1))
        along_i = x_i * x_i + y_i * y_i
        along_j = x_j * x_j + y_j * y_j
        skew = x_i * x_j + y_i * y_j
        x_ii = x(i + 1, j) - 2d0 * x(i, j) + x(i - 1, j)
        y_ii = y(i + 1, j) - 2d0 * y(i, j) + y(i - 1, j)
        x_jj = x(i, j + 1) - 2d0 * x(i, j) + x(i, j - 1)
        y_jj = y(i, j + 1) - 2d0 * y(i, j) + y(i, j - 1)
        x_ij = 0.25d0 * (x(i + 1, j + 1) - x(i + 1, j - 1) - x(i - 1, j + 1) + x(i - 1, j - 1))
        y_ij = 0.25d0 * (y(i + 1, j + 1) - y(i + 1, j - 1) - y(i - 1, j + 1) + y(i - 1, j - 1))
        rx(i, j) = along_j * x_ii - 2d0 * skew * x_ij + along_i * x_jj
        ry(i, j) = along_j * y_ii - 2d0 * skew * y_ij + along_i * y_jj
        side(i, j) = -along_i
        diagonal(i, j) = 2d0 * (along_i + along_j) / factor
        worst = max(worst, abs(rx(i, j)), abs(ry(i, j)))
      end do
    end do
    if (worst <= tolerance) exit

    ! All the lines are solved abreast, so that the inner loops have unit stride and no recurrence.
    ! A factor of at most 1 keeps the diagonal dominant, so there is no need to pivot.
    do i = 2, m - 1
      diagonal(i, 2) = 1d0 / diagonal(i, 2)
    end do
    do j = 3, n - 1
      do i = 2, m - 1
        ratio = side(i, j) * diagonal(i, j - 1)
        diagonal(i, j) = 1d0 / (diagonal(i, j) - ratio * side(i, j - 1))
        rx(i, j) = rx(i, j) - ratio * rx(i, j - 1)
        ry(i, j) = ry(i, j) - ratio * ry(i, j - 1)
      end do
    end do
    do i = 2, m - 1
      rx(i, n - 1) = rx(i, n - 1) * diagonal(i, n - 1)
      ry(i, n - 1) = ry(i, n - 1) * diagonal(i, n - 1)
    end do
    do j = n - 2, 2, -1
      do i = 2, m - 1
        rx(i, j) = (rx(i, j) - side(i, j) * rx(i, j + 1)) * diagonal(i, j)
        ry(i, j) = (ry(i, j) - side(i, j) * ry(i, j + 1)) * diagonal(i, j)
      end do
    end do

    do j = 2, n - 1
      do i = 2, m - 1
        x(i, j) = x(i, j) + rx(i, j)
        y(i, j) = y(i, j) + ry(i, j)
      end do
    end do
    sweeps = sweeps + 1
    if (sweeps >= max_sweeps) exit
  end do
end subroutine relax

program main
  implicit none
  integer, parameter :: rows = 33
  integer :: m, n, max_sweeps, sweeps
  double precision :: tolerance, factor, worst
  double precision, dimension(rows, rows) :: x, y, rx, ry, side, diagonal
  read *, m, n, max_sweeps, tolerance, factor
  if (min(m, n) < 3 .or. max(m, n) > rows) stop 1
  read *, x(1:m, 1:n), y(1:m, 1:n)
  call relax(rows, m, n, max_sweeps, tolerance, factor, x, y, rx, ry, side, diagonal, sweeps, worst)
  print '(i0, /, es25.16e3)', sweeps, worst
  print '(4es25.16e3)', x(1:m, 1:n), y(1:m, 1:n)
end program main
