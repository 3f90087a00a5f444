#include "ir/constants.h"

uint64_t constant_bits(const Kernel *kernel, LLVMValueRef constant)
{
    unsigned bits = LLVMSizeOfTypeInBits(kernel->layout, LLVMTypeOf(constant));
    return LLVMConstIntGetZExtValue(LLVMConstBitCast(constant, kernel_int_type(kernel, bits)));
}

/* The C API reads no constant wider than 64 bits, except as text. */
void constant_halves(LLVMValueRef constant, uint64_t halves[2])
{
    char *text = LLVMPrintValueToString(constant);
    const char *digits = strchr(text, ' ') + 1;
    bool negative = *digits == '-';
    __extension__ unsigned __int128 value = 0;
    for (digits += negative; g_ascii_isdigit(*digits); digits++)
        value = value * 10 + (*digits - '0');
    LLVMDisposeMessage(text);

    unsigned unused = 128 - LLVMGetIntTypeWidth(LLVMTypeOf(constant));
    value = (negative ? -value : value) << unused >> unused;
    halves[0] = (uint64_t)value;
    halves[1] = (uint64_t)(value >> 64);
}

bool constant_bytes(const Kernel *kernel, LLVMValueRef constant, uint8_t *bytes, uint64_t offset,
                    GArray *relocations)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return true;
    if (kind == LLVMPointerTypeKind) {
        g_array_append_val(relocations, ((Relocation){offset, constant}));
        return true;
    }
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMValueRef element = NULL;
        for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++) {
            uint64_t at = kind == LLVMStructTypeKind
                              ? LLVMOffsetOfElement(kernel->layout, type, i)
                              : i * LLVMABISizeOfType(kernel->layout, LLVMTypeOf(element));
            if (!constant_bytes(kernel, element, bytes, offset + at, relocations))
                return false;
        }
        return !LLVMIsAConstantExpr(constant);
    }
    uint64_t size = LLVMStoreSizeOfType(kernel->layout, type);
    if (size > 8 || LLVMIsAConstantExpr(constant))
        return false;
    memcpy(bytes + offset, &(uint64_t){constant_bits(kernel, constant)}, size);
    return true;
}
