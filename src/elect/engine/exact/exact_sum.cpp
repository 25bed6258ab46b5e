#include "elect/engine/exact/exact_sum.hpp"

#include <algorithm>

namespace elect {
namespace {

double words(const Integer& number) { return static_cast<double>(number.backend().size()); }

double term_bytes(double words) { return 128 + 8 * words; }

// Rough costs of operations on numbers of so many words, overheads included.
double product_steps(double a, double b) { return 60 + 4 * (a + b) + a * b; }
double quotient_steps(double a, double b) { return 150 + 20 * (a + b) + 4 * a * b; }
double gcd_steps(double a, double b) {
  const double shorter = std::min(a, b);
  return 3 * quotient_steps(a, b) + (600 + 40 * shorter) * (shorter - 1);
}

Integer common_divisor(const Integer& a, const Integer& b, Budget& budget) {
  budget.spend(gcd_steps(words(a), words(b)));
  return gcd(a, b);
}

/// Grows `scale` as little as possible, so that `divisor` divides scale * number.
void make_divisible(Integer& scale, const Integer& number, const Integer& divisor, Budget& budget) {
  const Integer missing = abs(divisor) / common_divisor(number, divisor, budget);
  if (missing != 1) scale *= missing / common_divisor(scale, missing, budget);
}

}  // namespace

void add_to(Rational& total, const Rational& part, Budget& budget) {
  budget.spend(2 * gcd_steps(words(denominator(total)), words(denominator(part))));
  total += part;
}

ExponentialSum ExponentialSum::one() {
  ExponentialSum sum;
  sum.numerators_[{}] = 1;
  return sum;
}

ExponentialSum ExponentialSum::times(const ExponentialSum& other, Budget& budget) const {
  const double own_words = words_per_term(), other_words = other.words_per_term();
  budget.spend(term_count() * other.term_count() * product_steps(own_words, other_words));
  ExponentialSum product;
  product.denominator_ = denominator_ * other.denominator_;
  Integer part;
  for (const auto& [shape, numerator] : numerators_) {
    // A row's shapes ascend, so the next is usually found without a search.
    auto place = product.numerators_.begin();
    for (const auto& [other_shape, other_numerator] : other.numerators_) {
      place = product.numerators_.try_emplace(
          place, Shape{shape.rate + other_shape.rate, shape.power + other_shape.power});
      multiply(part, numerator, other_numerator);
      (place++)->second += part;
    }
    budget.require_room(product.term_count() * term_bytes(own_words + other_words));
  }
  return product;
}

/// What the denominator has to grow by for all divisions in `delayed` to leave no remainder.
Integer ExponentialSum::scale_for_delay(const Integer& rate, Budget& budget) const {
  Integer scale = 1;
  for (const auto& [shape, numerator] : numerators_) {
    const Integer divisor = shape.rate == rate ? shape.power + 1 : pow(rate - shape.rate, shape.power + 1);
    make_divisible(scale, numerator * rate, divisor, budget);
  }
  return scale;
}

// The result G solves G' + rate G = rate F with G(0) = 0. For the coefficients of t^k e^(-rt), that reads
// (rate - r) g[k] + (k + 1) g[k + 1] = rate f[k].
ExponentialSum ExponentialSum::delayed(const Integer& rate, Budget& budget) const {
  const Integer scale = scale_for_delay(rate, budget), factor = scale * rate;
  const double own_words = words_per_term();
  budget.spend(term_count() * quotient_steps(own_words, words(factor)));
  budget.require_room(term_count() * term_bytes(own_words + words(factor)));

  ExponentialSum later;
  later.denominator_ = denominator_ * scale;
  Integer at_zero;
  for (auto term = numerators_.rbegin(); term != numerators_.rend();) {
    const Shape& highest = term->first;
    if (highest.rate == rate) {
      later.numerators_[{rate, highest.power + 1}] = factor * (term++)->second / (highest.power + 1);
      continue;
    }
    const Integer gap = rate - highest.rate;
    Integer coefficient;
    for (Shape shape = highest; shape.power >= 0; --shape.power) {
      coefficient *= -(shape.power + 1);
      if (term != numerators_.rend() && !(term->first < shape)) coefficient += factor * (term++)->second;
      coefficient /= gap;
      later.numerators_.emplace_hint(later.numerators_.begin(), shape, coefficient);
    }
    at_zero += coefficient;
  }
  later.numerators_[{rate, 0}] = -at_zero;
  later.reduce(budget);
  return later;
}

ExponentialSum ExponentialSum::derivative() const {
  ExponentialSum slope;
  slope.denominator_ = denominator_;
  for (const auto& [shape, numerator] : numerators_) {
    if (shape.rate != 0) slope.numerators_[shape] -= numerator * shape.rate;
    if (shape.power != 0) slope.numerators_[{shape.rate, shape.power - 1}] += numerator * shape.power;
  }
  return slope;
}

// The integral of t^k e^(-rt) is k! / r^(k + 1).
Rational ExponentialSum::decaying_integral(Budget& budget) const {
  Integer total, scale = 1;
  for (auto term = numerators_.rbegin(); term != numerators_.rend() && term->first.rate != 0;) {
    // Horner's rule over the powers of one rate.
    Integer part, divisor = 1;
    for (Shape shape = term->first; shape.power >= 0; --shape.power) {
      part *= shape.power + 1;
      if (term != numerators_.rend() && !(term->first < shape)) part += (term++)->second * divisor;
      divisor *= shape.rate;
      budget.spend(2 * product_steps(words(part), words(divisor)));
    }
    const Integer shared = common_divisor(scale, divisor, budget), growth = divisor / shared;
    budget.spend(quotient_steps(words(scale), words(shared)) + product_steps(words(scale), words(part)));
    total = total * growth + part * (scale / shared);
    scale *= growth;
  }
  budget.spend(gcd_steps(words(total), words(scale) + words(denominator_)));
  return {total, scale * denominator_};
}

double ExponentialSum::bytes() const { return term_count() * term_bytes(words_per_term()); }

double ExponentialSum::words_per_term() const {
  double total = 0;
  for (const auto& [shape, numerator] : numerators_) total += words(numerator) + words(shape.rate) - 1;
  return total / std::max(term_count(), 1.0);
}

void ExponentialSum::reduce(Budget& budget) {
  std::erase_if(numerators_, [](const auto& term) { return term.second == 0; });
  Integer shared = denominator_;
  for (const auto& [shape, numerator] : numerators_) {
    if (shared == 1) return;
    shared = common_divisor(shared, numerator, budget);
  }
  for (auto& [shape, numerator] : numerators_) numerator /= shared;
  denominator_ /= shared;
}

}  // namespace elect
