! The root finder of Dekker and Brent: secant steps and inverse quadratic interpolation inside a
! bracket, falling back on bisection whenever they make too little progress.
! Reads the ends of an interval over which the function changes sign, and a tolerance.

double precision function zeroin(left, right, f, tolerance)
  implicit none
  double precision, intent(in) :: left, right, tolerance
  double precision, external :: f
  double precision :: eps, half, least_step, step, older_step, numerator, denominator
  double precision :: best, last, opposite, f_best, f_last, f_opposite
  double precision :: best_by_last, best_by_opposite, last_by_opposite
  logical :: interpolated

  ! A loop rather than the intrinsic, as it is a good part of the work that the paper counts.
  eps = 1d0
  do while (1d0 + eps > 1d0)
    eps = eps / 2d0
  end do

  last = left
  f_last = f(last)
  best = right
  f_best = f(best)
  opposite = last
  f_opposite = f_last
  step = best - last
  older_step = step

  do
    if (abs(f_opposite) < abs(f_best)) then
      last = best
      f_last = f_best
      best = opposite
      f_best = f_opposite
      opposite = last
      f_opposite = f_last
    end if

    least_step = 2d0 * eps * abs(best) + tolerance / 2d0
    half = (opposite - best) / 2d0
    if (abs(half) <= least_step .or. f_best == 0d0) exit

    interpolated = .false.
    if (abs(older_step) >= least_step .and. abs(f_best) < abs(f_last)) then
      best_by_last = f_best / f_last
      if (last == opposite) then
        numerator = 2d0 * half * best_by_last
        denominator = best_by_last - 1d0
      else
        last_by_opposite = f_last / f_opposite
        best_by_opposite = f_best / f_opposite
        numerator = best_by_last * ((best - last) * (best_by_opposite - 1d0) &
                    - 2d0 * half * last_by_opposite * (last_by_opposite - best_by_opposite))
        denominator = (last_by_opposite - 1d0) * (best_by_opposite - 1d0) * (best_by_last - 1d0)
      end if
      if (numerator < 0d0) then
        numerator = -numerator
        denominator = -denominator
      end if
      ! The step must stay well inside the bracket and halve every other time. It is judged before
      ! the division, which could overflow.
      if (2d0 * numerator < 3d0 * half * denominator - abs(least_step * denominator)) then
        interpolated = 2d0 * numerator < abs(older_step * denominator)
      end if
    end if

    if (interpolated) then
      older_step = step
      step = numerator / denominator
    else
      older_step = half
      step = half
    end if

    last = best
    f_last = f_best
    ! A shortest step lets the bracket close from the far side too.
    if (abs(step) > least_step) then
      best = best + step
    else
      best = best + sign(least_step, half)
    end if
    f_best = f(best)

    if ((f_best > 0d0) .eqv. (f_opposite > 0d0)) then
      opposite = last
      f_opposite = f_last
      step = best - last
      older_step = step
    end if
  end do
  zeroin = best
end function zeroin

! Three roots, at 2 cos 40, 2 cos 80 and 2 cos 160 degrees, so that the interval chooses a problem.
double precision function curve(x)
  implicit none
  double precision, intent(in) :: x
  curve = (x * x - 3d0) * x + 1d0
end function curve

program main
  implicit none
  double precision, external :: zeroin, curve
  double precision :: left, right, tolerance, x
  read *, left, right, tolerance
  x = zeroin(left, right, curve, tolerance)
  print '(es25.16e3)', x
end program main
