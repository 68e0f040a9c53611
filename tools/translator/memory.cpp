#include "tools/translator/memory.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

namespace asterism::translator {
namespace {

// A device's compiler keeps an array in registers only if it sees each access.
constexpr std::uint64_t most_words_without_a_loop = 32;

std::string word_type(std::uint64_t bytes) {
  return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : bytes == 4 ? "uint" : "ulong";
}

std::string cell(Space space, const std::string& type, const std::string& address, const std::string& index = "0") {
  return std::string("((") + keyword_of(space) + " ast_any_" + type + "*)(" + address + "))[" + index + "]";
}

// A value that is less aligned than its size, or has an odd one, is moved in narrower words.
struct Access {
  Access(Values& values, const llvm::Instruction& instruction, llvm::Type* of_value, llvm::Align alignment)
      : type(values.type_of(of_value)), is_real(of_value->isFloatingPointTy()),
        bytes(instruction.getModule()->getDataLayout().getTypeStoreSize(of_value)),
        word_bytes(llvm::MinAlign(bytes, alignment.value())), whole(word_type(llvm::PowerOf2Ceil(bytes))) {}

  [[nodiscard]] std::string read(Space space, const std::string& address) const {
    if (word_bytes == bytes) return cell(space, type, address);
    std::string bits;
    for (std::uint64_t at = 0; at < bytes; at += word_bytes)
      bits += (at == 0 ? "(" : " | (") + whole + ")" +
              cell(space, word_type(word_bytes), address, std::to_string(at / word_bytes)) + " << " +
              std::to_string(8 * at);
    return is_real ? "as_" + type + "(" + bits + ")" : bits;
  }

  [[nodiscard]] std::string write(const std::string& address, const std::string& value) const {
    if (word_bytes == bytes) return cell(Space::Private, type, address) + " = " + value + ";";
    const std::string bits = is_real ? "as_" + whole + "(" + value + ")" : value;
    std::string text;
    for (std::uint64_t at = 0; at < bytes; at += word_bytes)
      text += cell(Space::Private, word_type(word_bytes), address, std::to_string(at / word_bytes)) + " = (" +
              word_type(word_bytes) + ")(" + bits + " >> " + std::to_string(8 * at) + "); ";
    return text;
  }

  std::string type;
  bool is_real;
  std::uint64_t bytes, word_bytes;
  std::string whole;
};

std::string pointer_cell(Space holder, Space target, const std::string& address) {
  return std::string("*(") + keyword_of(target) + " uchar* " + keyword_of(holder) + "*)" + address;
}

Space only_space_of(Values& values, const llvm::Value* pointer) {
  if (values.has_tag(pointer) || values.spaces_of(pointer).empty())
    values.refuse("it keeps pointers in memory, and they do not all point into one kind of memory");
  return values.spaces_of(pointer).front();
}

std::string writable_address(Values& values, const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, 0);
  for (const llvm::Value* const object : objects)
    if (const auto* const argument = llvm::dyn_cast<llvm::Argument>(object);
        argument != nullptr && argument->getArgNo() > 0)
      values.refuse("it changes one of its own members, or an argument");
  for (const Space space : values.spaces_of(pointer)) {
    // That refuses a variable of the host's by its name.
    values.address(pointer, space);
    if (space != Space::Private) values.refuse("it writes to memory that is not its own");
  }
  return values.address(pointer, Space::Private);
}

std::string for_each_word(const std::optional<std::uint64_t>& words, const std::string& count,
                          const std::function<std::string(const std::string&)>& statement) {
  if (!words || *words > most_words_without_a_loop)
    return "for (ulong word = 0; word < " + count + "; ++word) " + statement("word");
  std::string text;
  for (std::uint64_t word = 0; word < *words; ++word) text += statement(std::to_string(word)) + " ";
  return text;
}

} // namespace

std::string print_load(Values& values, const llvm::LoadInst& load) {
  if (load.isAtomic()) values.refuse("it uses an atomic variable, or a static one that is set when the program runs");
  const llvm::Value* const from = load.getPointerOperand();
  return values.in_its_space(from, [&](Space space) {
    const std::string address = values.address(from, space);
    if (!load.getType()->isPointerTy())
      return values.name_of(&load) + " = " +
             values.fitted(Access(values, load, load.getType(), load.getAlign()).read(space, address), load.getType()) +
             ";";
    const Space target = only_space_of(values, &load);
    return values.address(&load, target) + " = " + pointer_cell(space, target, address) + ";";
  });
}

std::string print_store(Values& values, const llvm::StoreInst& store) {
  const std::string address = writable_address(values, store.getPointerOperand());
  const llvm::Value* const value = store.getValueOperand();
  if (llvm::isa<llvm::UndefValue>(value)) return "";
  if (!value->getType()->isPointerTy())
    return Access(values, store, value->getType(), store.getAlign()).write(address, values.number(value));
  const Space target = only_space_of(values, value);
  return pointer_cell(Space::Private, target, address) + " = " + values.address(value, target) + ";";
}

std::string print_block(Values& values, const llvm::MemIntrinsic& block) {
  const std::string to = writable_address(values, block.getRawDest());
  const auto* const copy = llvm::dyn_cast<llvm::MemTransferInst>(&block);
  const auto* const length = llvm::dyn_cast<llvm::ConstantInt>(block.getLength());
  std::uint64_t word_bytes = llvm::MinAlign(length != nullptr ? length->getZExtValue() : 1, 8);
  word_bytes = std::min(word_bytes, block.getDestAlign().valueOrOne().value());
  if (copy != nullptr) word_bytes = std::min(word_bytes, copy->getSourceAlign().valueOrOne().value());
  const std::string type = word_type(word_bytes);
  const std::string count = values.number(block.getLength()) + " / " + std::to_string(word_bytes);
  const auto words = length != nullptr ? std::optional(length->getZExtValue() / word_bytes) : std::nullopt;

  if (copy == nullptr)
    return for_each_word(words, count, [&](const std::string& word) {
      return cell(Space::Private, type, to, word) + " = (" + type + ")(" + values.number(block.getArgOperand(1)) +
             " * 0x0101010101010101UL);";
    });
  return values.in_its_space(copy->getRawSource(), [&](Space space) {
    const std::string from = values.address(copy->getRawSource(), space);
    const bool may_overlap = llvm::isa<llvm::MemMoveInst>(block) && space == Space::Private;
    return for_each_word(words, count, [&](const std::string& word) {
      const std::string at = may_overlap ? to + " > " + from + " ? " + count + " - 1 - " + word + " : " + word : word;
      return cell(Space::Private, type, to, at) + " = " + cell(space, type, from, at) + ";";
    });
  });
}

std::string print_move(const std::string& to, const std::string& from, const Move& move) {
  const std::uint64_t word_bytes = llvm::MinAlign(move.to | move.from | move.bytes, 8);
  const std::uint64_t words = move.bytes / word_bytes;
  return for_each_word(words, std::to_string(words), [&](const std::string& word) {
    return cell(Space::Private, word_type(word_bytes), to + " + " + std::to_string(move.to), word) + " = " +
           cell(Space::Private, word_type(word_bytes), from + " + " + std::to_string(move.from), word) + ";";
  });
}

} // namespace asterism::translator
