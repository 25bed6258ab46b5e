#include "elect/graph/lattice.hpp"

#include "elect/support/error.hpp"

namespace elect {

std::span<const LatticeCell> neighbour_steps(Lattice lattice, std::int32_t z) {
  // clang-format off
  static constexpr LatticeCell cubic[] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
  static constexpr LatticeCell hex[] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {1, -1, 0}, {-1, 1, 0}};
  static constexpr LatticeCell upright_hex[2][6] = {
      {{-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, -1}, {-1, 0, 1}},
      {{-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}, {1, 0, -1}, {1, 0, 1}}};
  // Each has the steps of the cubic lattice, three more down, and three more up.
  static constexpr LatticeCell fcc[2][12] = {
      {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1},
       {-1, 0, -1}, {0, -1, -1}, {-1, -1, -1}, {-1, 0, 1}, {0, -1, 1}, {-1, -1, 1}},
      {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1},
       {1, 0, -1}, {0, 1, -1}, {1, 1, -1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}}};
  static constexpr LatticeCell skew_fcc[] = {
      {-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1},
      {1, 0, -1}, {0, 1, -1}, {1, 1, -1}, {-1, 0, 1}, {0, -1, 1}, {-1, -1, 1}};
  // clang-format on
  switch (lattice) {
    case Lattice::hex:
      return hex;
    case Lattice::upright_hex:
      return upright_hex[z & 1];
    case Lattice::fcc:
      return fcc[z & 1];
    case Lattice::skew_fcc:
      return skew_fcc;
    case Lattice::cubic:
      break;
  }
  return cubic;
}

Lattice parse_lattice(std::string_view name) {
  if (name == "square" || name == "cubic") return Lattice::cubic;
  if (name == "hex") return Lattice::hex;
  if (name == "fcc") return Lattice::fcc;
  if (name == "skew-fcc") return Lattice::skew_fcc;
  throw InputError("--lattice takes square, hex, cubic, fcc or skew-fcc, not '{}'", name);
}

}  // namespace elect
