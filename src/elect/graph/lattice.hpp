#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace elect {

/// How the cells of a modular robot touch. The coordinates are those of VisibleSim.
enum class Lattice : std::uint8_t {
  cubic,        ///< One layer of it is the square grid.
  hex,          ///< In x and y, with each row half a cell to the right of the row before.
  upright_hex,  ///< In x and z, with the odd rows half a cell to the right.
  fcc,          ///< Face-centred cubic, with the odd layers half a cell further in x and y.
  skew_fcc,     ///< The same, with each layer half a cell further than the layer below.
};

using LatticeCell = std::array<std::int32_t, 3>;

/// What to add to a cell in layer `z` to reach each cell that touches it.
std::span<const LatticeCell> neighbour_steps(Lattice lattice, std::int32_t z);

/// As --lattice takes it.
Lattice parse_lattice(std::string_view name);

}  // namespace elect
