/* The grammar rules that are used outside the file that defines them. */
#ifndef SCRIPT_GRAMMAR_H
#define SCRIPT_GRAMMAR_H

#include "script/parser.h"

/* parse_expression.c */
Node *parse_expression(Parser *parser);
/* An expression with no comma operator. */
Node *parse_value(Parser *parser);
/* An assignment, which in other languages is no value, or else any value. */
Node *parse_assignment(Parser *parser);
Node *parse_unary(Parser *parser);

/* parse_operand.c */
/* A primary with its members and calls. */
Node *parse_chain(Parser *parser);

/* parse_function.c */
bool at_function(const Parser *parser);
bool at_arrow(const Parser *parser);
/* Each is opaque if its parameters are patterns or a rest, or if it is async or a generator. `name`
 * gets the name in any case, or NULL. */
Node *parse_function(Parser *parser, const char **name);
Node *parse_arrow(Parser *parser);
/* From its parameters on. */
Node *parse_method(Parser *parser, const Token *first, const char *name);
Node *parse_class(Parser *parser, const char **name);

/* parse_statement.c */
/* The statements of a function or a program, up to a closing brace or the end. */
Node *parse_body(Parser *parser, int allowed_jumps);
Node *parse_program(Parser *parser);

#endif
