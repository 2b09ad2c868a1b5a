#ifndef PERFTRACK_MODEL_ASSEMBLE_HPP_
#define PERFTRACK_MODEL_ASSEMBLE_HPP_

#include <boost/container/deque.hpp>
#include <perftrack/record.hpp>
#include <vector>

#include "perftrack/model/text_pool.hpp"

namespace perftrack::model {

// Grows without moving its records or holding twice their memory.
using RecordList =
    boost::container::deque<Record, std::pmr::polymorphic_allocator<Record>,
                            boost::container::deque_options_t<boost::container::block_size<512>>>;

// Puts records in a snapshot's order, adds up equal ones and drops empty ones. Their keys are
// copied to `pool` in that order; their categories, modules and contexts must be its own already.
std::vector<Record> Assemble(RecordList& records, TextPool& pool);

}  // namespace perftrack::model

#endif  // PERFTRACK_MODEL_ASSEMBLE_HPP_
