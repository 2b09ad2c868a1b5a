// The files of this process in the directory that PERFTRACK_OUT names. A store goes into a live
// file of its own if it can, or else into the spare file. Call all of these under Lock.
#ifndef PERFTRACK_RECORD_OUTPUT_HPP_
#define PERFTRACK_RECORD_OUTPUT_HPP_

#include <span>
#include <string_view>

namespace perftrack::record::output {

// Gets hold of what the process will need if it changes user or root directory. It is for the
// loading of the library, and again for each fork, since the program may have closed descriptors.
void Prepare();

// Each maps a chunk of the store of about `size` bytes, a whole number of pages. It is empty, with
// the cause in errno, if there is no file that takes it.
std::span<char> Begin(std::size_t size);
std::span<char> Extend(std::size_t size);

// Lets readers find the store, once it has its header.
bool Reveal();

// Whether the store is in a file of its own, where its chunks follow each other.
bool HasOwnFile();

// Whether a reader of the directory finds the store.
bool IsVisible();

// Tells readers that this process keeps its counts in memory only.
void NoteLoss(int cause);

// Whether a snapshot in the directory would take the place of the store.
bool CanBeReplaced();

// The name, without an extension, of this process's files.
std::string_view FileStem();

// Removes the live file and any mark of loss, once the snapshot that replaces them is in place.
void Replaced();

// At exit: removes the spare file, and a directory that this process made, if they are unused.
void Tidy();

// In a forked child: lets go of the parent's live file.
void Forget();

}  // namespace perftrack::record::output

#endif  // PERFTRACK_RECORD_OUTPUT_HPP_
