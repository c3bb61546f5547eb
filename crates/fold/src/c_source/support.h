enum ir_base_type { IR_TYPE_UINT, IR_TYPE_INT, IR_TYPE_FLOAT, IR_TYPE_DOUBLE, IR_TYPE_BOOL };

/* A scalar, a vector, or a matrix column by column. */
struct ir_value {
    enum ir_base_type type;
    unsigned components;
    union {
        uint32_t u[16];
        int32_t i[16];
        float f[16];
        double d[16];
        bool b[16];
    } as;
};

enum ir_fold_status { IR_NOT_FOLDED, IR_FOLDED };

static inline float ir_bits_to_float(uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline uint32_t ir_float_to_bits(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline uint32_t ir_reverse_bits(uint32_t bits)
{
    uint32_t reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed = reversed << 1 | (bits >> bit & 1u);
    return reversed;
}

/* Folds a unary operation into *result, which may be the operand. The answer is IR_NOT_FOLDED, and
 * *result is left alone, for any other operation or type, and for a number that its integer type
 * cannot hold. It needs IEEE 754 arithmetic in the default rounding mode, so no -ffast-math. */
static inline enum ir_fold_status
ir_fold_unary(enum ir_expression_operation operation, const struct ir_value *operand, struct ir_value *result)
{
    struct ir_value out;
    const unsigned count = operand->components;

    if (count < 1 || count > 16)
        return IR_NOT_FOLDED;
    memset(&out, 0, sizeof out);
    out.components = count;

