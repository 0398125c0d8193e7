! Products and solves on the three kinds of Fortran array.
subroutine leading(m, n, a, lda, b, ldb)
  integer :: m, n, lda, ldb, i, j, k
  double precision :: a(lda, *), b(ldb, *)
  do j = 1, n
    do k = m, 1, -1
      b(k, j) = b(k, j) / a(k, k)
      do i = 1, k - 1
        b(i, j) = b(i, j) - b(k, j) * a(i, k)
      end do
    end do
  end do
end

subroutine explicit(n, a, b, c)
  integer :: n, i, j, k
  double precision :: a(n, n), b(n, n), c(n, n), total
  do i = 1, n
    do j = 1, n
      total = 0
      do k = 1, n
        total = total + a(i, k) * b(k, j)
      end do
      c(i, j) = total
    end do
  end do
end

module products
contains
  subroutine assumed(a, b, c)
    double precision :: a(:, :), b(:, :), c(:, :)
    integer :: i, j, k
    do j = 1, size(c, 2)
      do k = 1, size(a, 2)
        do i = 1, size(c, 1)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end
end

program spellings
  use products
  integer, parameter :: n = 45
  double precision :: a(n, n), b(n, n), c(n, n)
  a = reshape([(1d0 / (mod(i, 31) + 2), i = 1, n * n)], [n, n])
  b = transpose(a)
  forall (i = 1:n) a(i, i) = n
  call explicit(n, a, b, c)
  call assumed(a(2:, :40), b(:40, :), c(2:, :))
  call assumed(a(::2, :), b, c(::2, :))
  call leading(n - 4, n - 1, a, n, c, n)
  print '(z16)', transfer(c, 1_8, n * n)
end
