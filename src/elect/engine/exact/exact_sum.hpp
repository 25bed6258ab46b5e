#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <map>

#include "elect/engine/exact/exact_budget.hpp"

namespace elect {

using Integer =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
using Rational = boost::multiprecision::cpp_rational;

/// Adds, and pays for reducing the result.
void add_to(Rational& total, const Rational& part, Budget& budget);

/// A function of time: a sum of terms c t^k e^(-rt), with rational c and whole k and r.
///
/// The distribution function of anything made of exponential lifetimes by sums and maxima has this form.
class ExponentialSum {
 public:
  /// The constant 1: the distribution function of the time 0.
  static ExponentialSum one();

  /// Of two distribution functions, that of the later of two independent times.
  ExponentialSum times(const ExponentialSum& other, Budget& budget) const;

  /// The distribution function after a further exponential lifetime.
  ExponentialSum delayed(const Integer& rate, Budget& budget) const;

  ExponentialSum derivative() const;

  /// From 0 to infinity, without the constant term.
  Rational decaying_integral(Budget& budget) const;

  double bytes() const;

 private:
  struct Shape {
    Integer rate;
    int power = 0;

    bool operator<(const Shape& other) const {
      const int order = rate.compare(other.rate);
      return order != 0 ? order < 0 : power < other.power;
    }
  };

  double term_count() const { return static_cast<double>(numerators_.size()); }
  double words_per_term() const;
  Integer scale_for_delay(const Integer& rate, Budget& budget) const;
  void reduce(Budget& budget);

  // One denominator for all terms, because reducing each would cost far more than the products.
  std::map<Shape, Integer> numerators_;
  Integer denominator_ = 1;
};

}  // namespace elect
