#pragma once

#include "common.hpp"

namespace whole::WHOLE_BACKEND {
namespace cg {

struct Views {
  View<double> x, r, p, ap;
};

WHOLE_KERNEL inline double screened(View<double> v, int i, int j) { return 4.125 * v(i, j) - v.neighbours(i, j); }

inline void dot(Total& total, View<double> a, View<double> b) {
  total.sum(a.n, [=] WHOLE_KERNEL(int i, int j) { return a(i, j) * b(i, j); });
}

inline void plain_step(Views v, const Total& old_rr, Total& new_rr, Total& new_pap) {
  const int n = v.x.n;
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { v.ap(i, j) = screened(v.p, i, j); });
  dot(new_pap, v.p, v.ap);
  const Total::Reader rr = old_rr.reader();
  const Total::Reader pap = new_pap.reader();
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { v.x(i, j) += rr() / pap() * v.p(i, j); });
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { v.r(i, j) -= rr() / pap() * v.ap(i, j); });
  new_rr.sum(n, [=] WHOLE_KERNEL(int i, int j) { return v.r(i, j) * v.r(i, j); });
  const Total::Reader next = new_rr.reader();
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) { v.p(i, j) = v.r(i, j) + next() / rr() * v.p(i, j); });
}

inline void fused_step(Views v, const Total& old_rr, Total& new_rr, Total& new_pap) {
  const int n = v.x.n;
  new_pap.sum(n, [=] WHOLE_KERNEL(int i, int j) {
    const double p = v.p(i, j);
    const double ap = screened(v.p, i, j);
    v.ap(i, j) = ap;
    return p * ap;
  });
  const Total::Reader rr = old_rr.reader();
  const Total::Reader pap = new_pap.reader();
  new_rr.sum(n, [=] WHOLE_KERNEL(int i, int j) {
    const double r = v.r(i, j) - rr() / pap() * v.ap(i, j);
    v.r(i, j) = r;
    return r * r;
  });
  const Total::Reader next = new_rr.reader();
  for_each_cell(n, [=] WHOLE_KERNEL(int i, int j) {
    const double p = v.p(i, j);
    const double r = v.r(i, j);
    v.x(i, j) += rr() / pap() * p;
    v.p(i, j) = r + next() / rr() * p;
  });
}

} // namespace cg

class ConjugateGradient : public Peer {
public:
  explicit ConjugateGradient(int n) : x_(n), r_(n), p_(n), ap_(n) {}

  void restart() override {
    fill_with_zeros(x_.view());
    make_rough(r_.view());
    make_rough(p_.view());
    cg::dot(even_rr_, r_.view(), r_.view());
    finish();
  }

  void run(int steps) override {
    for (int step = 0; step < steps; step += 2) twice(cg::plain_step);
    finish();
  }

  void run_fused(int steps) override {
    replay_(steps / 2, [this] { twice(cg::fused_step); });
    finish();
  }

  double checksum() override { return weighted_sum(x_.view()); }

private:
  void twice(void (*step)(cg::Views, const Total&, Total&, Total&)) {
    const cg::Views views{x_.view(), r_.view(), p_.view(), ap_.view()};
    step(views, even_rr_, odd_rr_, pap_);
    step(views, odd_rr_, even_rr_, pap_);
  }

  Grid<double> x_, r_, p_, ap_;
  Total even_rr_, odd_rr_, pap_;
  Replay replay_;
};

} // namespace whole::WHOLE_BACKEND
