// What the library learns of a site at its first calls.
#ifndef PERFTRACK_RECORD_SITES_HPP_
#define PERFTRACK_RECORD_SITES_HPP_

#include <string>

#include "perftrack/record/signature.hpp"

namespace perftrack::record {

// Gives the site its tag, module and fixed pieces if it has none, and notes which of these pieces
// cannot go by their address. On the slow path only. It may throw bad_alloc.
void Register(perftrack_site& site, Pieces pieces, std::uint64_t fixed);

// Whether PERFTRACK lets this category be recorded.
bool IsChosen(const perftrack_piece& category);

// The name of the key that a registered site gives with these pieces. It may throw bad_alloc.
class SpelledName {
 public:
  SpelledName(const perftrack_site& site, Pieces pieces);

  store::Name name() const { return {label_, category_, key_}; }
  bool chosen() const { return chosen_; }

 private:
  store::Label label_;
  bool chosen_;
  std::string category_;
  std::string key_;
};

}  // namespace perftrack::record

#endif  // PERFTRACK_RECORD_SITES_HPP_
