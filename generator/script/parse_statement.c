/* The rules for statements. They leave later stages a small language: function declarations are
 * hoisted, and `let` and `const` become `var`, under a new name in an inner block.
 *
 * An opaque statement must not hide control flow from the code around it. So the parser tracks the
 * `break`, `continue` and `return` that leave each statement. If one leaves an opaque statement,
 * the loop or the function body that it jumps to becomes opaque as well. */
#include "script/parser.h"

static Node *statement(Parser *parser);

static bool at_statement_end(const Parser *parser) {
    const Token *next = parser->next;
    return next->kind == TOKEN_END || next->after_line || token_among(next, "; }");
}

static void semicolon(Parser *parser) {
    if (!at_statement_end(parser))
        parser_reject(parser, "';'");
    parser_accept(parser, ";");
}

static Node *terminated(Parser *parser, Node *node) {
    semicolon(parser);
    return node;
}

static Node *block_of(Parser *parser, const Token *first, Nodes items) {
    return parser_node(parser, first, (Node){.kind = NODE_BLOCK, .items = items});
}

static Node *declaration(Parser *parser, const Token *first, const char *name, Node *value) {
    return parser_node(parser, first, (Node){.kind = NODE_DECLARE, .name = name, .a = value});
}

/* Ends a block scope. `outer` is how many lexical names were declared before it began. Every name
 * of the scope is renamed, since it may shadow a <data> that the parser cannot see. */
static Node *scope_close(Parser *parser, const Token *first, Node *node, int outer) {
    Names *lexicals = &parser->body.lexicals;
    if (lexicals->count == outer)
        return node;
    Names own = {.items = lexicals->items + outer, .count = lexicals->count - outer};
    lexicals->count = outer;
    node_restore_unquoted(node, own);
    bool kept = node_rename(node, own, string_format("#%d", ++parser->renamed));
    return kept ? node : parser_opaque(parser, first);
}

/* Ends a statement that is the target of these kinds of jump. It becomes opaque if such a jump
 * comes from an opaque statement inside it. */
static Node *jump_target_close(Parser *parser, const Token *first, Node *node, int jumps) {
    bool from_opaque = parser->body.opaque_jumps & jumps;
    parser->body.jumps &= ~jumps;
    parser->body.opaque_jumps &= ~jumps;
    return from_opaque ? parser_opaque(parser, first) : node;
}

/* statements = statement*, with the declarations of functions moved to the front */
static Nodes statements(Parser *parser) {
    Nodes functions = {0};
    Nodes others = {0};
    while (parser->next->kind != TOKEN_END && !token_among(parser->next, "} case default")) {
        if (parser_accept(parser, ";"))
            continue;
        Nodes *list = at_function(parser) ? &functions : &others;
        Node *node = statement(parser);
        PUSH(*list, node);
    }
    EACH (node, others)
        PUSH(functions, node);
    return functions;
}

/* block = "{" statements "}" */
static Node *block(Parser *parser) {
    const Token *first = parser->next;
    int outer = parser->body.lexicals.count;
    parser_expect(parser, "{");
    Nodes items = statements(parser);
    parser_expect(parser, "}");
    return scope_close(parser, first, block_of(parser, first, items), outer);
}

const char *parse_declared_name(Parser *parser, bool lexical) {
    if (token_among(parser->next, "undefined In"))
        parser_decline(parser, "a name that has no meaning yet");
    const char *name = parser_expect_name(parser);
    Names *names = lexical ? &parser->body.lexicals : &parser->body.variables;
    PUSH(*names, name);
    return name;
}

/* Steps over a pattern with a rest element, and gives a bare declaration for each name in it. */
static void pattern_skip(Parser *parser, bool lexical, Nodes *items) {
    const Token *opener = parser->next;
    parser_skip_brackets(parser, opener->spelling);
    for (parser->next = opener + 1; parser->next <= opener->partner;) {
        const Token *token = parser->next;
        if (parser_accept(parser, "=")) {
            parse_value(parser);
        } else if (token_is(token, "[") && token->partner && token_is(token->partner + 1, ":")) {
            parser_skip_brackets(parser, "[");
        } else if (token_is_name(token) && !token_is(token + 1, ":")) {
            Node *node = declaration(parser, token, parse_declared_name(parser, lexical), NULL);
            PUSH(*items, node);
        } else {
            parser->next++;
        }
    }
}

static Storing declared_by(const Token *keyword) {
    return (Storing){true, token_is(keyword, "var")   ? DECLARED_VAR
                           : token_is(keyword, "let") ? DECLARED_LET
                                                      : DECLARED_CONST};
}

/* The target of a declaration. NULL for a pattern that is skipped, whose names go to `items`. */
static Node *declared_target(Parser *parser, Storing storing, Nodes *items) {
    if (!token_among(parser->next, "[ {") || at_pattern(parser))
        return parse_target(parser, storing);
    pattern_skip(parser, storing.declared != DECLARED_VAR, items);
    return NULL;
}

/* declarator = name ("=" value)? | pattern "=" value */
static void declarator(Parser *parser, Storing storing, Nodes *items) {
    const Token *first = parser->next;
    Node *store = declared_target(parser, storing, items);
    Node *value = parser_accept(parser, "=") ? parse_value(parser) : NULL;
    if (!value && first->kind != TOKEN_WORD)
        parser_reject(parser, "'='");
    if (!value && storing.declared != DECLARED_VAR)
        value = node_constant((Constant){.kind = CONSTANT_UNDEFINED}, first->at);
    if (value)
        store = store ? store_complete(parser, first, store, value) : parser_opaque(parser, first);
    PUSH(*items, store);
}

static bool at_declarations(const Parser *parser) {
    const Token *second = parser_second(parser);
    return token_among(parser->next, "var const") ||
           (token_is(parser->next, "let") && (token_is_name(second) || token_among(second, "[ {")));
}

/* declarations = ("var" | "let" | "const") declarator ("," declarator)* */
static Node *declarations(Parser *parser) {
    const Token *first = parser->next++;
    Nodes items = {0};
    do
        declarator(parser, declared_by(first), &items);
    while (parser_accept(parser, ","));
    return items.count == 1 ? items.items[0] : block_of(parser, first, items);
}

/* named = function | class, with a name */
static Node *named_declaration(Parser *parser) {
    const Token *first = parser->next;
    const char *name = NULL;
    bool is_class = token_is(first, "class");
    Node *value = is_class ? parse_class(parser, &name) : parse_function(parser, &name);
    if (!name)
        parser_reject(parser, "a name");
    if (string_equal(name, "In"))
        parser_decline(parser, "a name that has no meaning yet");
    value->name = NULL; /* inside it too, the name is the variable */
    parser->body.functions += !is_class;
    Names *names = is_class ? &parser->body.lexicals : &parser->body.variables;
    PUSH(*names, name);
    return declaration(parser, first, name, value);
}

/* The body of an `if` or a loop, where a lexical declaration needs a block around it. */
static Node *substatement(Parser *parser) {
    if (token_is(parser->next, "class") ||
        (at_declarations(parser) && !token_is(parser->next, "var")))
        parser_reject(parser, "a block");
    return statement(parser);
}

/* condition = "(" expression ")" */
static Node *condition(Parser *parser) {
    parser_expect(parser, "(");
    Node *node = parse_expression(parser);
    parser_expect(parser, ")");
    return node;
}

/* Each of the next rules starts after its keyword, which is `first`. */

/* "if" condition statement ("else" statement)? */
static Node *if_statement(Parser *parser, const Token *first) {
    Node node = {.kind = NODE_IF, .a = condition(parser)};
    node.b = substatement(parser);
    node.c = parser_accept(parser, "else") ? substatement(parser) : NULL;
    return parser_node(parser, first, node);
}

static Node *loop_close(Parser *parser, const Token *first, Node *loop) {
    return jump_target_close(parser, first, loop, JUMP_BREAK | JUMP_CONTINUE);
}

/* "while" condition statement */
static Node *while_statement(Parser *parser, const Token *first) {
    Node node = {.kind = NODE_LOOP, .a = condition(parser)};
    node.b = substatement(parser);
    return loop_close(parser, first, parser_node(parser, first, node));
}

/* "do" statement "while" condition ";"? */
static Node *do_statement(Parser *parser, const Token *first) {
    Node node = {.kind = NODE_LOOP, .b = substatement(parser), .postfix = true};
    parser_expect(parser, "while");
    node.a = condition(parser);
    parser_accept(parser, ";");
    return loop_close(parser, first, parser_node(parser, first, node));
}

static Node *optional_expression(Parser *parser, const char *closer) {
    Node *node = token_is(parser->next, closer) ? NULL : parse_expression(parser);
    parser_expect(parser, closer);
    return node;
}

/* (declarations | expression)? ";" expression? ";" expression? ")" statement */
static Node *counting_loop(Parser *parser, const Token *first) {
    Node *start = at_declarations(parser) ? declarations(parser) : NULL;
    if (start)
        parser_expect(parser, ";");
    else
        start = optional_expression(parser, ";");
    Node node = {.kind = NODE_LOOP, .a = optional_expression(parser, ";")};
    node.c = optional_expression(parser, ")");
    node.b = substatement(parser);
    Node *loop = parser_node(parser, first, node);
    if (!start)
        return loop;
    Nodes items = {0};
    PUSH(items, start);
    PUSH(items, loop);
    return block_of(parser, first, items);
}

/* Gives `owner` a new temporary, and returns a block that stores that and then runs `body`. */
static Node *store_then(Parser *parser, const Token *first, Node *owner, const Node *store,
                        Node *body) {
    Node *value = parser_temporary(parser, store->at, store->text);
    Node *complete = store_complete(parser, first, store, value);
    Nodes items = {0};
    owner->name = value->name;
    complete->text = store->text;
    complete->at = store->at;
    PUSH(items, complete);
    PUSH(items, body);
    return block_of(parser, first, items);
}

/* ("var" | "let" | "const")? target ("in" | "of") expression ")" statement */
static Node *iterating_loop(Parser *parser, const Token *first) {
    const Node *store = at_declarations(parser)
                            ? declared_target(parser, declared_by(parser->next++), &(Nodes){0})
                            : parse_target(parser, (Storing){0});
    if (token_is(parser->next, "=")) /* as in the legacy `for (var i = 0 in o)` */
        parser_decline(parser, "no initial value");
    Node loop = {.kind = NODE_EACH,
                 .op = parser_accept(parser, "in") ? OPERATOR_IN : OPERATOR_NONE};
    if (loop.op != OPERATOR_IN)
        parser_expect(parser, "of");
    loop.a = parse_expression(parser);
    loop.a->transient = true;
    parser_expect(parser, ")");
    Node *body = substatement(parser);
    if (!store)
        return parser_opaque(parser, first);
    loop.b = store_then(parser, first, &loop, store, body);
    return parser_node(parser, first, loop);
}

static bool header_has_semicolon(const Token *token) {
    for (; token->kind < TOKEN_END && !token_is(token, ")"); token++) {
        if (token_is(token, ";"))
            return true;
        if (token->partner && token->partner > token)
            token = token->partner;
    }
    return false;
}

/* "for" "(" (counting_loop | iterating_loop) */
static Node *for_statement(Parser *parser, const Token *first) {
    int outer = parser->body.lexicals.count;
    parser_expect(parser, "(");
    Node *loop = header_has_semicolon(parser->next) ? counting_loop(parser, first)
                                                    : iterating_loop(parser, first);
    return scope_close(parser, first, loop_close(parser, first, loop), outer);
}

/* clause = ("case" expression | "default") ":" statements */
static Node *clause(Parser *parser) {
    const Token *first = parser->next;
    Node node = {.kind = NODE_CASE};
    if (!parser_accept(parser, "default")) {
        parser_expect(parser, "case");
        node.a = parse_expression(parser);
    }
    parser_expect(parser, ":");
    const Token *start = parser->next;
    node.b = block_of(parser, start, statements(parser));
    return parser_node(parser, first, node);
}

/* "switch" condition "{" clause* "}" */
static Node *switch_statement(Parser *parser, const Token *first) {
    int outer = parser->body.lexicals.count;
    int functions = parser->body.functions;
    Node *subject = condition(parser);
    Node node = {.kind = NODE_SWITCH};
    parser_expect(parser, "{");
    while (!parser_accept(parser, "}")) {
        Node *item = clause(parser);
        PUSH(node.items, item);
    }
    /* The subject lies outside the scope of the clauses. */
    Node *clauses = scope_close(parser, first, parser_node(parser, first, node), outer);
    node.a = subject;
    /* A function that one clause declares is hoisted for them all. */
    bool plain = clauses->kind != NODE_OPAQUE && parser->body.functions == functions;
    Node *whole = plain ? parser_node(parser, first, node) : parser_opaque(parser, first);
    return jump_target_close(parser, first, whole, JUMP_BREAK);
}

/* ("break" | "continue") name? ";". A jump to a label need not be tracked, since the whole labelled
 * statement is opaque. */
static Node *jump_statement(Parser *parser, const Token *first) {
    bool breaks = token_is(first, "break");
    if (!at_statement_end(parser)) {
        if (!names_contain(parser->body.labels, parser_expect_name(parser)))
            parser_reject(parser, "a known label");
    } else {
        parser->body.jumps |= breaks ? JUMP_BREAK : JUMP_CONTINUE;
    }
    Node node = {.kind = breaks ? NODE_BREAK : NODE_CONTINUE};
    return terminated(parser, parser_node(parser, first, node));
}

/* "return" expression? ";" */
static Node *return_statement(Parser *parser, const Token *first) {
    parser->body.jumps |= JUMP_RETURN;
    Node node = {.kind = NODE_RETURN};
    node.a = at_statement_end(parser) ? NULL : parse_expression(parser);
    return terminated(parser, parser_node(parser, first, node));
}

/* "throw" expression ";" */
static Node *throw_statement(Parser *parser, const Token *first) {
    if (at_statement_end(parser))
        parser_reject(parser, "a value on the same line");
    Node node = {.kind = NODE_THROW, .a = parse_expression(parser)};
    return terminated(parser, parser_node(parser, first, node));
}

/* handler = ("(" target ")")? block */
static Node *handler(Parser *parser, Node *try_node) {
    const Token *first = parser->next;
    if (!parser_accept(parser, "("))
        return block(parser);
    const Body before = parser->body;
    const Node *store = declared_target(parser, (Storing){true, DECLARED_LET}, &(Nodes){0});
    parser_expect(parser, ")");
    Node *body = block(parser);
    /* `catch (e) { var e }` has two variables of one name, which renaming would join. */
    bool plain = store && body->kind != NODE_OPAQUE;
    for (int i = before.variables.count; plain && i < parser->body.variables.count; i++)
        plain = !string_equal(parser->body.variables.items[i], store->name);
    Node *whole =
        plain ? store_then(parser, first, try_node, store, body) : parser_opaque(parser, first);
    return scope_close(parser, first, whole, before.lexicals.count);
}

static void opaque_search(Node *node, void *found) {
    *(bool *)found |= node->kind == NODE_OPAQUE;
}

/* "try" block ("catch" handler)? ("finally" block)?, with at least one of those two */
static Node *try_statement(Parser *parser, const Token *first) {
    Node node = {.kind = NODE_TRY, .a = block(parser)};
    if (parser_accept(parser, "catch"))
        node.b = handler(parser, &node);
    if (parser_accept(parser, "finally"))
        node.c = block(parser);
    if (!node.b && !node.c)
        parser_reject(parser, "'catch' or 'finally'");
    bool has_opaque_part = false;
    node_each_child(&node, opaque_search, &has_opaque_part);
    return has_opaque_part ? parser_opaque(parser, first) : parser_node(parser, first, node);
}

/* "with" condition statement */
static Node *with_statement(Parser *parser, const Token *first) {
    condition(parser);
    substatement(parser);
    return parser_opaque(parser, first);
}

/* "debugger" ";" */
static Node *debugger_statement(Parser *parser, const Token *first) {
    return terminated(parser, block_of(parser, first, (Nodes){0}));
}

/* labelled = name ":" statement. Only a block or a control statement may follow, since
 * `prefix:name()` is more likely a call in another language. */
static Node *labelled_statement(Parser *parser) {
    const Token *first = parser->next;
    parser->next += 2;
    if (!token_among(parser->next, "{ for while do switch if try"))
        parser_decline(parser, "a loop or a block");
    PUSH(parser->body.labels, first->spelling);
    statement(parser);
    parser->body.labels.count--;
    return parser_opaque(parser, first);
}

static const struct {
    const char *keywords;
    Node *(*rule)(Parser *parser, const Token *first);
} KEYWORD_RULES[] = {
    {"if", if_statement},         {"while", while_statement},
    {"do", do_statement},         {"for", for_statement},
    {"switch", switch_statement}, {"break continue", jump_statement},
    {"return", return_statement}, {"throw", throw_statement},
    {"try", try_statement},       {"debugger", debugger_statement},
    {"with", with_statement},
};

static Node *any_statement(Parser *parser) {
    const Token *first = parser->next;
    for (int i = 0; i < COUNT_OF(KEYWORD_RULES); i++)
        if (token_among(first, KEYWORD_RULES[i].keywords))
            return KEYWORD_RULES[i].rule(parser, parser->next++);
    if (parser_accept(parser, ";"))
        return block_of(parser, first, (Nodes){0});
    if (token_is(first, "{"))
        return block(parser);
    if (at_function(parser) || token_is(first, "class"))
        return named_declaration(parser);
    if (token_is_name(first) && token_is(first + 1, ":"))
        return labelled_statement(parser);
    return terminated(parser,
                      at_declarations(parser) ? declarations(parser) : parse_expression(parser));
}

/* Parses a statement. If it is opaque, this records the jumps that leave it and the variables that
 * it declares. */
static Node *statement(Parser *parser) {
    Body *body = &parser->body;
    Body before = *body;
    body->jumps = body->opaque_jumps = 0;
    Node *node = parser_descend(parser, any_statement);
    if (node->kind == NODE_OPAQUE) {
        body->opaque_jumps = body->jumps;
        for (int i = before.variables.count; i < body->variables.count; i++)
            PUSH(body->opaque_variables, body->variables.items[i]);
        body->variables.count = before.variables.count;
    }
    body->jumps |= before.jumps;
    body->opaque_jumps |= before.opaque_jumps;
    return node;
}

Node *parse_body(Parser *parser, int allowed_jumps) {
    const Token *first = parser->next;
    Body outer = parser->body;
    parser->body = (Body){0};
    Nodes written = statements(parser);
    if (parser->body.jumps & ~allowed_jumps)
        parser_decline(parser, "a loop or a function around the jump");
    Nodes items = {0};
    EACH (name, parser->body.opaque_variables) {
        Node *node = declaration(parser, first, name, NULL);
        PUSH(items, node);
    }
    EACH (node, written)
        PUSH(items, node);
    Node *body = jump_target_close(parser, first, block_of(parser, first, items), allowed_jumps);
    parser->body = outer;
    return body;
}

/* Whether there is a line break between the tokens, outside brackets. Some languages end a
 * statement there and others do not. */
static bool spans_lines(const Token *token, const Token *end) {
    for (token++; token < end; token++) {
        if (token->after_line)
            return true;
        if (token->partner && token->partner > token)
            token = token->partner;
    }
    return false;
}

/* foreign_program = (assignment | call)*, each ended by ";" or a line */
static Node *foreign_program(Parser *parser) {
    const Token *first = parser->next;
    Nodes items = {0};
    while (parser->next->kind != TOKEN_END) {
        if (parser_accept(parser, ";"))
            continue;
        const Token *start = parser->next;
        Node *node = parse_assignment(parser);
        bool simple =
            node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE || node->kind == NODE_CALL;
        bool needs_semicolon = parser->language == LANGUAGE_CPLUSPLUS &&
                               parser->next->kind != TOKEN_END && !token_is(parser->next, ";");
        if (!simple || needs_semicolon || spans_lines(start, parser->next))
            parser_reject(parser, "an assignment or a call");
        semicolon(parser);
        PUSH(items, node);
    }
    return block_of(parser, first, items);
}

Node *parse_program(Parser *parser) {
    return parser_is_ecmascript(parser) ? parse_body(parser, 0) : foreign_program(parser);
}
