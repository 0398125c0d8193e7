! Brent's minimiser: parabolic interpolation through the three best points so far, falling back on
! golden-section search whenever the parabola is not to be trusted.
! Reads the ends of an interval and a tolerance.

double precision function fmin(left, right, f, tolerance)
  implicit none
  double precision, intent(in) :: left, right, tolerance
  double precision, external :: f
  double precision :: eps, golden, low, high, middle, least_step, step, older_step
  double precision :: best, second, third, trial, f_best, f_second, f_third, f_trial
  double precision :: cross_second, cross_third, numerator, denominator
  logical :: parabolic

  ! A loop rather than the intrinsic, as it is a good part of the work that the paper counts.
  eps = 1d0
  do while (1d0 + eps > 1d0)
    eps = eps / 2d0
  end do
  ! A function is flat at its minimum, so only half of the digits of the position can be found.
  eps = sqrt(eps)
  golden = (3d0 - sqrt(5d0)) / 2d0

  low = left
  high = right
  best = low + golden * (high - low)
  second = best
  third = best
  f_best = f(best)
  f_second = f_best
  f_third = f_best
  step = 0d0
  older_step = 0d0

  do
    middle = (low + high) / 2d0
    least_step = eps * abs(best) + tolerance / 3d0
    if (abs(best - middle) + (high - low) / 2d0 <= 2d0 * least_step) exit

    parabolic = .false.
    if (abs(older_step) > least_step) then
      cross_second = (best - second) * (f_best - f_third)
      cross_third = (best - third) * (f_best - f_second)
      numerator = (best - third) * cross_third - (best - second) * cross_second
      denominator = 2d0 * (cross_second - cross_third)
      if (denominator < 0d0) then
        numerator = -numerator
        denominator = -denominator
      end if
      ! Steps that halve every other time cannot be much slower than golden sections.
      if (abs(numerator) < abs(denominator * older_step) / 2d0) then
        parabolic = numerator > denominator * (low - best) .and. &
                    numerator < denominator * (high - best)
      end if
    end if

    if (parabolic) then
      older_step = step
      step = numerator / denominator
      trial = best + step
      if (trial - low < 2d0 * least_step .or. high - trial < 2d0 * least_step) then
        step = sign(least_step, middle - best)
      end if
    else
      if (best < middle) then
        older_step = high - best
      else
        older_step = low - best
      end if
      step = golden * older_step
    end if

    ! Points any closer would differ by rounding error alone.
    if (abs(step) < least_step) then
      trial = best + sign(least_step, step)
    else
      trial = best + step
    end if
    f_trial = f(trial)

    if (f_trial <= f_best) then
      if (trial < best) then
        high = best
      else
        low = best
      end if
      third = second
      f_third = f_second
      second = best
      f_second = f_best
      best = trial
      f_best = f_trial
    else
      if (trial < best) then
        low = trial
      else
        high = trial
      end if
      if (f_trial <= f_second .or. second == best) then
        third = second
        f_third = f_second
        second = trial
        f_second = f_trial
      else if (f_trial <= f_third .or. third == best .or. third == second) then
        third = trial
        f_third = f_trial
      end if
    end if
  end do
  fmin = best
end function fmin

! Two minima of unlike shape, at -2 and 1, so that the interval chooses between two problems.
double precision function curve(x)
  implicit none
  double precision, intent(in) :: x
  curve = ((3d0 * x + 4d0) * x - 12d0) * x * x
end function curve

program main
  implicit none
  double precision, external :: fmin, curve
  double precision :: left, right, tolerance, x
  read *, left, right, tolerance
  x = fmin(left, right, curve, tolerance)
  print '(es25.16e3)', x
end program main
