// The attributes of ops that slide a window. Window.h reads them.

#ifndef MPS_DIALECT_IR_WINDOW_TD
#define MPS_DIALECT_IR_WINDOW_TD

include "dialect/IR/OpBase.td"

defvar explicitStyle = DefaultValuedAttr<MPS_PaddingStyleAttr, "::mps::PaddingStyle::EXPLICIT">;

// Strides and dilations default to 1. The padding, a pair of amounts before
// and after each axis, defaults to 0.
defvar windowAttributes = (ins
    OptionalAttr<MPS_IntegersAttr>:$dilation_rates,
    OptionalAttr<MPS_IntegersAttr>:$explicit_padding,
    explicitStyle:$padding_style,
    OptionalAttr<MPS_IntegersAttr>:$strides);

#endif // MPS_DIALECT_IR_WINDOW_TD
