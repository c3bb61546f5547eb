//! GLSL lexer, preprocessor and constant-expression front end.
