! The singular value decomposition of Golub and Reinsch: Householder reflections make the matrix
! bidiagonal, and implicitly shifted QR sweeps then drive the superdiagonal to zero.
! Reads m >= n and an m by n matrix by columns; prints the singular values (unsorted), U and V.

! One procedure, as in the paper. On return a = u diag(w) v', if converged.
subroutine svd(rows, m, n, a, w, u, v, converged, e, left_weight, right_weight)
  implicit none
  integer, intent(in) :: rows, m, n
  double precision, intent(in) :: a(rows, n)
  double precision, intent(out) :: w(n), u(rows, n), v(rows, n)
  logical, intent(out) :: converged
  double precision, intent(out) :: e(n), left_weight(n), right_weight(n)
  integer, parameter :: max_sweeps = 30
  integer :: i, j, k, first, last, sweeps
  double precision :: largest, total, pivot, norm, c, s, r, x, y, bulge, gap, coupling, shift

  do j = 1, n
    do i = 1, m
      u(i, j) = a(i, j)
    end do
  end do

  ! A reflection is I - weight z z'. As z starts with 1, the rest of it fits in the entries that it
  ! clears. e(k) is the entry above w(k), which leaves e(1) zero to end the search for a split.
  e(1) = 0d0
  norm = 0d0
  do k = 1, n
    ! Scaled, so that the squares neither overflow nor vanish.
    largest = 0d0
    do i = k, m
      largest = max(largest, abs(u(i, k)))
    end do
    w(k) = 0d0
    left_weight(k) = 0d0
    if (largest > 0d0) then
      total = 0d0
      do i = k, m
        x = u(i, k) / largest
        total = total + x * x
      end do
      ! The sign that avoids cancellation in the pivot.
      w(k) = -sign(largest * sqrt(total), u(k, k))
      pivot = u(k, k) - w(k)
      left_weight(k) = -pivot / w(k)
      do i = k + 1, m
        u(i, k) = u(i, k) / pivot
      end do
      u(k, k) = 1d0
      do j = k + 1, n
        total = 0d0
        do i = k, m
          total = total + u(i, k) * u(i, j)
        end do
        total = total * left_weight(k)
        do i = k, m
          u(i, j) = u(i, j) - total * u(i, k)
        end do
      end do
    end if
    norm = max(norm, abs(w(k)) + abs(e(k)))

    right_weight(k) = 0d0
    if (k == n) exit
    largest = 0d0
    do j = k + 1, n
      largest = max(largest, abs(u(k, j)))
    end do
    e(k + 1) = 0d0
    if (largest > 0d0) then
      total = 0d0
      do j = k + 1, n
        x = u(k, j) / largest
        total = total + x * x
      end do
      e(k + 1) = -sign(largest * sqrt(total), u(k, k + 1))
      pivot = u(k, k + 1) - e(k + 1)
      right_weight(k) = -pivot / e(k + 1)
      do j = k + 2, n
        u(k, j) = u(k, j) / pivot
      end do
      u(k, k + 1) = 1d0
      do i = k + 1, m
        total = 0d0
        do j = k + 1, n
          total = total + u(k, j) * u(i, j)
        end do
        total = total * right_weight(k)
        do j = k + 1, n
          u(i, j) = u(i, j) - total * u(k, j)
        end do
      end do
    end if
  end do

  ! Multiplied out backwards, each reflection touches only a trailing block. V comes first, as
  ! forming U overwrites the reflections of both.
  do k = n, 1, -1
    if (right_weight(k) /= 0d0) then
      do j = k + 1, n
        total = 0d0
        do i = k + 1, n
          total = total + u(k, i) * v(i, j)
        end do
        total = total * right_weight(k)
        do i = k + 1, n
          v(i, j) = v(i, j) - total * u(k, i)
        end do
      end do
    end if
    do j = k + 1, n
      v(k, j) = 0d0
      v(j, k) = 0d0
    end do
    v(k, k) = 1d0
  end do

  do k = n, 1, -1
    do j = k + 1, n
      total = 0d0
      do i = k + 1, m
        total = total + u(i, k) * u(i, j)
      end do
      total = total * left_weight(k)
      u(k, j) = -total
      do i = k + 1, m
        u(i, j) = u(i, j) - total * u(i, k)
      end do
    end do
    u(k, k) = 1d0 - left_weight(k)
    do i = k + 1, m
      u(i, k) = -left_weight(k) * u(i, k)
    end do
  end do

  converged = .false.
  do last = n, 1, -1
    sweeps = 0
    do
      first = last
      do while (norm + abs(e(first)) /= norm)
        if (norm + abs(w(first - 1)) == norm) then
          ! A sweep would stall at a zero on the diagonal, but rotations can clear its whole row.
          bulge = e(first)
          e(first) = 0d0
          do k = first, last
            r = sqrt(bulge * bulge + w(k) * w(k))
            c = w(k) / r
            s = bulge / r
            w(k) = r
            do i = 1, m
              x = u(i, k)
              y = u(i, first - 1)
              u(i, k) = c * x + s * y
              u(i, first - 1) = c * y - s * x
            end do
            if (k == last) exit
            bulge = -s * e(k + 1)
            e(k + 1) = c * e(k + 1)
            if (norm + abs(bulge) == norm) exit
          end do
          exit
        end if
        first = first - 1
      end do
      if (first == last) exit
      if (sweeps == max_sweeps) return
      sweeps = sweeps + 1

      ! Wilkinson's shift, from the trailing 2 by 2 block, makes the last entry of e vanish fast.
      coupling = w(last - 1) * e(last)
      gap = ((w(last - 1) - w(last)) * (w(last - 1) + w(last)) &
             + (e(last - 1) - e(last)) * (e(last - 1) + e(last))) / (2d0 * coupling)
      shift = w(last) * w(last) + e(last) * e(last) &
              - coupling / (gap + sign(sqrt(gap * gap + 1d0), gap))

      pivot = w(first) - shift / w(first)
      bulge = e(first + 1)
      do k = first, last - 1
        r = sqrt(pivot * pivot + bulge * bulge)
        c = pivot / r
        s = bulge / r
        if (k > first) e(k) = r
        pivot = c * w(k) + s * e(k + 1)
        e(k + 1) = c * e(k + 1) - s * w(k)
        bulge = s * w(k + 1)
        w(k + 1) = c * w(k + 1)
        do i = 1, n
          x = v(i, k)
          y = v(i, k + 1)
          v(i, k) = c * x + s * y
          v(i, k + 1) = c * y - s * x
        end do

        r = sqrt(pivot * pivot + bulge * bulge)
        if (r /= 0d0) then
          c = pivot / r
          s = bulge / r
        end if
        w(k) = r
        pivot = c * e(k + 1) + s * w(k + 1)
        w(k + 1) = c * w(k + 1) - s * e(k + 1)
        if (k + 1 < last) then
          bulge = s * e(k + 2)
          e(k + 2) = c * e(k + 2)
        end if
        do i = 1, m
          x = u(i, k)
          y = u(i, k + 1)
          u(i, k) = c * x + s * y
          u(i, k + 1) = c * y - s * x
        end do
      end do
      e(last) = pivot
    end do

    if (w(last) < 0d0) then
      w(last) = -w(last)
      do i = 1, n
        v(i, last) = -v(i, last)
      end do
    end if
  end do
  converged = .true.
end subroutine svd

program main
  implicit none
  integer, parameter :: rows = 32
  integer :: m, n
  logical :: converged
  double precision :: a(rows, rows), u(rows, rows), v(rows, rows), w(rows)
  double precision :: e(rows), left_weight(rows), right_weight(rows)
  read *, m, n
  if (n < 1 .or. m < n .or. m > rows) stop 1
  read *, a(1:m, 1:n)
  call svd(rows, m, n, a, w, u, v, converged, e, left_weight, right_weight)
  if (.not. converged) stop 1
  print '(4es25.16e3)', w(1:n), u(1:m, 1:n), v(1:n, 1:n)
end program main
