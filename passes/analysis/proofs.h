/* Why a specialised kernel can do without a check: either intervals show that it holds, or it is
 * the same check in every work-group, and the probe has passed it. */
#pragma once
#include "ir/kernel.h"
#include "transform/provenance.h"

typedef struct Proofs Proofs;

/* NULL unless the kernel is specialised; nothing is proven then. All provenances must exist by now.
 */
Proofs *proofs_new(Kernel *kernel);
void proofs_free(Proofs *proofs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proofs, proofs_free)

/* Whether `place` sees the same `operand` in every work-group; that may be NULL. */
bool proofs_repeat(const Proofs *proofs, LLVMValueRef place, LLVMValueRef operand);
/* Tells the host, in the object's facts, what a proof "needs" and what is "scattered" without. */
bool proofs_fit(const Proofs *proofs, LLVMValueRef place, Provenance provenance, LLVMValueRef bytes,
                LLVMValueRef cause);
bool proofs_nonzero(const Proofs *proofs, LLVMValueRef place, LLVMValueRef value);
