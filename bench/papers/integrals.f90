! A stand-in for SPEC's fpppp, which is not free: like it, electron integrals in very long blocks of
! arithmetic, here over s and p Gaussians by the method of McMurchie and Davidson.
! Reads a count of atoms, and for each its position, exponent, s, x, y and z weights, and charge.

! Boys's functions of orders 0 to 4.
subroutine boys(t, f)
  implicit none
  double precision, intent(in) :: t
  double precision, intent(out) :: f(0:4)
  double precision, parameter :: pi = 3.141592653589793d0
  double precision :: decay, term, total, divisor

  ! Each recurrence is stable on its own side only. From 35 on, erf(sqrt(t)) is 1 to the last digit.
  decay = exp(-t)
  if (t < 35d0) then
    divisor = 9d0
    term = 1d0 / divisor
    total = term
    do while (term > 1d-16 * total)
      divisor = divisor + 2d0
      term = term * 2d0 * t / divisor
      total = total + term
    end do
    f(4) = decay * total
    f(3) = (2d0 * t * f(4) + decay) / 7d0
    f(2) = (2d0 * t * f(3) + decay) / 5d0
    f(1) = (2d0 * t * f(2) + decay) / 3d0
    f(0) = 2d0 * t * f(1) + decay
  else
    f(0) = 0.5d0 * sqrt(pi / t)
    f(1) = (f(0) - decay) / (2d0 * t)
    f(2) = (3d0 * f(1) - decay) / (2d0 * t)
    f(3) = (5d0 * f(2) - decay) / (2d0 * t)
    f(4) = (7d0 * f(3) - decay) / (2d0 * t)
  end if
end subroutine boys

! The product of two orbitals is a sum of derivatives of one Gaussian, g (position and exponent).
! Their weights, h, are in the order 1, x, y, z, xx, xy, xz, yy, yz, zz, and include its volume.
subroutine multiply(a, b, g, h)
  implicit none
  double precision, intent(in) :: a(9), b(9)
  double precision, intent(out) :: g(4), h(10)
  double precision, parameter :: pi = 3.141592653589793d0
  double precision :: x, y, z, width, volume, a_centre, b_centre

  g(4) = a(4) + b(4)
  g(1) = (a(4) * a(1) + b(4) * b(1)) / g(4)
  g(2) = (a(4) * a(2) + b(4) * b(2)) / g(4)
  g(3) = (a(4) * a(3) + b(4) * b(3)) / g(4)
  x = a(1) - b(1)
  y = a(2) - b(2)
  z = a(3) - b(3)
  width = 0.5d0 / g(4)
  volume = pi / g(4) * sqrt(pi / g(4)) * exp(-a(4) * b(4) / g(4) * (x * x + y * y + z * z))
  a_centre = a(5) + a(6) * (g(1) - a(1)) + a(7) * (g(2) - a(2)) + a(8) * (g(3) - a(3))
  b_centre = b(5) + b(6) * (g(1) - b(1)) + b(7) * (g(2) - b(2)) + b(8) * (g(3) - b(3))
  h(1) = volume * (a_centre * b_centre + width * (a(6) * b(6) + a(7) * b(7) + a(8) * b(8)))
  h(2) = volume * width * (a_centre * b(6) + b_centre * a(6))
  h(3) = volume * width * (a_centre * b(7) + b_centre * a(7))
  h(4) = volume * width * (a_centre * b(8) + b_centre * a(8))
  h(5) = volume * width * width * a(6) * b(6)
  h(6) = volume * width * width * (a(6) * b(7) + a(7) * b(6))
  h(7) = volume * width * width * (a(6) * b(8) + a(8) * b(6))
  h(8) = volume * width * width * a(7) * b(7)
  h(9) = volume * width * width * (a(7) * b(8) + a(8) * b(7))
  h(10) = volume * width * width * a(8) * b(8)
end subroutine multiply

! Adds the energy of the product (g, h) in the field of an atom's nucleus. Here and below, r1xy is
! the derivative by x and y of the auxiliary integral of order 1, and so on.
subroutine attract(g, h, atom, energy)
  implicit none
  double precision, intent(in) :: g(4), h(10), atom(9)
  double precision, intent(inout) :: energy
  double precision, parameter :: pi = 3.141592653589793d0
  double precision :: x, y, z, strength, f(0:4)
  double precision :: r0, r1, r2, r0x, r1x, r0y, r1y, r0z, r1z, r0xx, r0xy, r0xz, r0yy, r0yz, r0zz

  x = g(1) - atom(1)
  y = g(2) - atom(2)
  z = g(3) - atom(3)
  call boys(g(4) * (x * x + y * y + z * z), f)
  strength = 2d0 * sqrt(g(4) / pi) * atom(9)
  r0 = strength * f(0)
  r1 = -2d0 * strength * g(4) * f(1)
  r2 = 4d0 * strength * g(4) * g(4) * f(2)
  r0x = x * r1
  r1x = x * r2
  r0y = y * r1
  r1y = y * r2
  r0z = z * r1
  r1z = z * r2
  r0xx = x * r1x + r1
  r0xy = x * r1y
  r0xz = x * r1z
  r0yy = y * r1y + r1
  r0yz = y * r1z
  r0zz = z * r1z + r1
  energy = energy - h(1) * r0 - h(2) * r0x - h(3) * r0y - h(4) * r0z - h(5) * r0xx - h(6) * r0xy &
                  - h(7) * r0xz - h(8) * r0yy - h(9) * r0yz - h(10) * r0zz
end subroutine attract

! Adds the potential of the product (g, h), as felt by each derivative of the Gaussian probe.
subroutine repel(probe, g, h, field)
  implicit none
  double precision, intent(in) :: probe(4), g(4), h(10)
  double precision, intent(inout) :: field(10)
  double precision, parameter :: pi = 3.141592653589793d0
  double precision :: x, y, z, reduced, strength, f(0:4)
  double precision :: r0, r1, r2, r3, r4, r0x, r1x, r2x, r3x, r0y, r1y, r2y, r3y, r0z, r1z, r2z
  double precision :: r3z, r0xx, r1xx, r2xx, r0xy, r0xz, r0yy, r1yy, r2yy, r0yz, r1yz, r0zz, r1zz
  double precision :: r2zz, r0xxx, r1xxx, r0xxy, r0xxz, r1xxz, r0xyy, r1xyy, r0xyz, r0xzz, r1xzz
  double precision :: r0yyy, r1yyy, r0yyz, r1yyz, r0yzz, r1yzz, r0zzz, r1zzz, r0xxxx, r0xxxy
  double precision :: r0xxxz, r0xxyy, r0xxyz, r0xxzz, r0xyyy, r0xyyz, r0xyzz, r0xzzz, r0yyyy
  double precision :: r0yyyz, r0yyzz, r0yzzz, r0zzzz

  x = probe(1) - g(1)
  y = probe(2) - g(2)
  z = probe(3) - g(3)
  reduced = probe(4) * g(4) / (probe(4) + g(4))
  call boys(reduced * (x * x + y * y + z * z), f)
  strength = 2d0 * sqrt(reduced / pi)
  r0 = strength * f(0)
  r1 = -2d0 * strength * reduced * f(1)
  r2 = 4d0 * strength * reduced * reduced * f(2)
  r3 = -8d0 * strength * reduced * reduced * reduced * f(3)
  r4 = 16d0 * strength * reduced * reduced * reduced * reduced * f(4)

  r0x = x * r1
  r1x = x * r2
  r2x = x * r3
  r3x = x * r4
  r0y = y * r1
  r1y = y * r2
  r2y = y * r3
  r3y = y * r4
  r0z = z * r1
  r1z = z * r2
  r2z = z * r3
  r3z = z * r4
  r0xx = x * r1x + r1
  r1xx = x * r2x + r2
  r2xx = x * r3x + r3
  r0xy = x * r1y
  r0xz = x * r1z
  r0yy = y * r1y + r1
  r1yy = y * r2y + r2
  r2yy = y * r3y + r3
  r0yz = y * r1z
  r1yz = y * r2z
  r0zz = z * r1z + r1
  r1zz = z * r2z + r2
  r2zz = z * r3z + r3
  r0xxx = x * r1xx + 2d0 * r1x
  r1xxx = x * r2xx + 2d0 * r2x
  r0xxy = y * r1xx
  r0xxz = z * r1xx
  r1xxz = z * r2xx
  r0xyy = x * r1yy
  r1xyy = x * r2yy
  r0xyz = x * r1yz
  r0xzz = x * r1zz
  r1xzz = x * r2zz
  r0yyy = y * r1yy + 2d0 * r1y
  r1yyy = y * r2yy + 2d0 * r2y
  r0yyz = z * r1yy
  r1yyz = z * r2yy
  r0yzz = y * r1zz
  r1yzz = y * r2zz
  r0zzz = z * r1zz + 2d0 * r1z
  r1zzz = z * r2zz + 2d0 * r2z
  r0xxxx = x * r1xxx + 3d0 * r1xx
  r0xxxy = y * r1xxx
  r0xxxz = z * r1xxx
  r0xxyy = x * r1xyy + r1yy
  r0xxyz = y * r1xxz
  r0xxzz = x * r1xzz + r1zz
  r0xyyy = x * r1yyy
  r0xyyz = x * r1yyz
  r0xyzz = x * r1yzz
  r0xzzz = x * r1zzz
  r0yyyy = y * r1yyy + 3d0 * r1yy
  r0yyyz = z * r1yyy
  r0yyzz = y * r1yzz + r1zz
  r0yzzz = y * r1zzz
  r0zzzz = z * r1zzz + 3d0 * r1zz

  ! Moving g is moving the probe the other way, so its first derivatives change sign.
  field(1) = field(1) + h(1) * r0 - h(2) * r0x - h(3) * r0y - h(4) * r0z + h(5) * r0xx &
                      + h(6) * r0xy + h(7) * r0xz + h(8) * r0yy + h(9) * r0yz + h(10) * r0zz
  field(2) = field(2) + h(1) * r0x - h(2) * r0xx - h(3) * r0xy - h(4) * r0xz + h(5) * r0xxx &
                      + h(6) * r0xxy + h(7) * r0xxz + h(8) * r0xyy + h(9) * r0xyz + h(10) * r0xzz
  field(3) = field(3) + h(1) * r0y - h(2) * r0xy - h(3) * r0yy - h(4) * r0yz + h(5) * r0xxy &
                      + h(6) * r0xyy + h(7) * r0xyz + h(8) * r0yyy + h(9) * r0yyz + h(10) * r0yzz
  field(4) = field(4) + h(1) * r0z - h(2) * r0xz - h(3) * r0yz - h(4) * r0zz + h(5) * r0xxz &
                      + h(6) * r0xyz + h(7) * r0xzz + h(8) * r0yyz + h(9) * r0yzz + h(10) * r0zzz
  field(5) = field(5) + h(1) * r0xx - h(2) * r0xxx - h(3) * r0xxy - h(4) * r0xxz + h(5) * r0xxxx &
                      + h(6) * r0xxxy + h(7) * r0xxxz + h(8) * r0xxyy + h(9) * r0xxyz &
                      + h(10) * r0xxzz
  field(6) = field(6) + h(1) * r0xy - h(2) * r0xxy - h(3) * r0xyy - h(4) * r0xyz + h(5) * r0xxxy &
                      + h(6) * r0xxyy + h(7) * r0xxyz + h(8) * r0xyyy + h(9) * r0xyyz &
                      + h(10) * r0xyzz
  field(7) = field(7) + h(1) * r0xz - h(2) * r0xxz - h(3) * r0xyz - h(4) * r0xzz + h(5) * r0xxxz &
                      + h(6) * r0xxyz + h(7) * r0xxzz + h(8) * r0xyyz + h(9) * r0xyzz &
                      + h(10) * r0xzzz
  field(8) = field(8) + h(1) * r0yy - h(2) * r0xyy - h(3) * r0yyy - h(4) * r0yyz + h(5) * r0xxyy &
                      + h(6) * r0xyyy + h(7) * r0xyyz + h(8) * r0yyyy + h(9) * r0yyyz &
                      + h(10) * r0yyzz
  field(9) = field(9) + h(1) * r0yz - h(2) * r0xyz - h(3) * r0yyz - h(4) * r0yzz + h(5) * r0xxyz &
                      + h(6) * r0xyyz + h(7) * r0xyzz + h(8) * r0yyyz + h(9) * r0yyzz &
                      + h(10) * r0yzzz
  field(10) = field(10) + h(1) * r0zz - h(2) * r0xzz - h(3) * r0yzz - h(4) * r0zzz + h(5) * r0xxzz &
                        + h(6) * r0xyzz + h(7) * r0xzzz + h(8) * r0yyzz + h(9) * r0yzzz &
                        + h(10) * r0zzzz
end subroutine repel

! For each pair of orbitals: its overlap, its attraction to the nuclei, and its repulsion by the
! square of the sum of all the orbitals.
subroutine integrate(n, atoms, g, h, results)
  implicit none
  integer, intent(in) :: n
  double precision, intent(in) :: atoms(9, n)
  double precision, intent(out) :: g(4, n * (n + 1) / 2), h(10, n * (n + 1) / 2)
  double precision, intent(out) :: results(3, n * (n + 1) / 2)
  integer :: i, j, k, pair, pairs
  double precision :: same(10), mixed(10)

  pairs = 0
  do i = 1, n
    do j = 1, i
      pairs = pairs + 1
      call multiply(atoms(1, i), atoms(1, j), g(1, pairs), h(1, pairs))
    end do
  end do

  do pair = 1, pairs
    do k = 1, 10
      same(k) = 0d0
      mixed(k) = 0d0
    end do
    results(1, pair) = h(1, pair)
    results(2, pair) = 0d0
    do i = 1, n
      call attract(g(1, pair), h(1, pair), atoms(1, i), results(2, pair))
      do k = i * (i - 1) / 2 + 1, i * (i + 1) / 2 - 1
        call repel(g(1, pair), g(1, k), h(1, k), mixed)
      end do
      k = i * (i + 1) / 2
      call repel(g(1, pair), g(1, k), h(1, k), same)
    end do
    ! A mixed product is stored once but occurs twice in the square.
    results(3, pair) = 0d0
    do k = 1, 10
      results(3, pair) = results(3, pair) + h(k, pair) * (same(k) + 2d0 * mixed(k))
    end do
  end do
end subroutine integrate

program main
  implicit none
  integer, parameter :: max_atoms = 12, max_pairs = max_atoms * (max_atoms + 1) / 2
  integer :: n
  double precision :: atoms(9, max_atoms), g(4, max_pairs), h(10, max_pairs), results(3, max_pairs)
  read *, n
  if (n < 1 .or. n > max_atoms) stop 1
  read *, atoms(:, 1:n)
  call integrate(n, atoms, g, h, results)
  print '(3es25.16e3)', results(:, 1:n * (n + 1) / 2)
end program main
