"""Patterns for the statements that `source.statements` gives: lower case, with no spare blanks.

A pattern with ``~`` in it is for `source.match`, which hides what brackets enclose behind those.
"""

_BRACKETS = r"\(~*\)"
_INSIDE_BRACKETS = r"\((~*)\)"

# Names
WORD = r"[a-z]\w*"
NAME = rf"{WORD}(?:%{WORD})*"  # state%q
VARIABLE = rf"(?:{WORD}(?:{_BRACKETS})?%)*{WORD}"  # state(i)%q
LABEL = rf"^(\d+ |{WORD}:(?=do\b|if\(|select|block))"  # "10 " or "outer:", before a statement

# The preprocessor
DEFINE = r"# ?define (\w+) ?(.*)"
SAFE_MACRO = r"\d+|\([^()]*\)"  # A macro such as 1+2 would change its meaning in n*3.

# Statements that open and close something
_PREFIXES = r"[\w *()~]*?"  # pure, real(r8) and the like
PROCEDURE = rf"{_PREFIXES}\b(?<!end )(?:subroutine|function) {WORD}(.*)"
BLOCK = r"block( data.*)?"
END_PROCEDURE = r"end( ?(subroutine|function|block)( \w+)*)?"
TYPE_DEFINITION = rf"type(?!\()(?: |(.*)::)({WORD})"
EXTENDS = r"extends\((\w+)\)"
END_TYPE = r"end ?type( \w+)?"
MODULE_OR_ITS_END = r"(end ?)?module( \w+)?"
BRANCH_OR_LOOP = rf"(if{_BRACKETS}then|select ?\w+{_BRACKETS}|do|do .*)"
LOOP_VARIABLE = r"^do [\d ,]*(\w+)="
END_BRANCH_OR_LOOP = r"end ?(if|select|do)( \w+)?"

# Statements that set a value or a shape, or may
ASSIGNMENT = rf"({VARIABLE})({_BRACKETS})?=([^,]+)"
LETTERS_THAT_NAME_NOTHING = r"\.[a-z]+\.|(?<=\d\.)[de]"  # in .and. and in 1.d0
LIST_OR_CALL = r"\[|\(/|\w\("
ONE_LINE_IF = rf"if{_BRACKETS}(?!if\()(.+)"
ALLOCATE = rf"allocate{_INSIDE_BRACKETS}"
ALLOCATED = rf"({VARIABLE})(?:{_INSIDE_BRACKETS})?"
ALLOCATE_OPTION = r"(stat|errmsg|source|mold)="
PARAMETER = rf"parameter{_INSIDE_BRACKETS}"
GO_TO = r"go ?to\b"
USE = r"use[ ,:]"
RENAMED = r"(\w+)=>"
MAY_CHANGE = (
    r"(?:call|read|data|namelist|open|close|inquire|rewind|associate|where|forall|enumerator)\b"
)

# Statements that say nothing of any size
_HEADING = r"use|import|include|implicit none|module|program|contains|(?:abstract )?interface"
_PROPERTY = r"sequence|procedure|generic|final|private|public|save|enum"
_CONTROL = r"stop|error stop|return|continue|exit|cycle|sync"
_OTHER_BRANCH = r"else|elseif|elsewhere|case|(?:type|class) (?:is|default)"
_ACTION = r"print|write|format|flush|deallocate|nullify"
_END = r"end(?:module|program|interface|associate|where|forall|enum)?"
HARMLESS = rf"(?:{_HEADING}|{_PROPERTY}|{_CONTROL}|{_OTHER_BRANCH}|{_ACTION}|{_END})\b"

# Declarations
_INTRINSIC_TYPE = r"real|integer|logical|complex|character|double ?precision|double ?complex|byte"
_DERIVED_TYPE = r"(?:type|class)(?=\()"
_KIND = rf"\*\d+|\*?{_BRACKETS}"
_TYPE = rf"(?:{_INTRINSIC_TYPE}|{_DERIVED_TYPE})\b(?:{_KIND})?"
_STANDARD_ATTRIBUTE = (
    r"allocatable|asynchronous|bind|contiguous|dimension|external|intent|intrinsic|optional"
    r"|parameter|pointer|private|protected|public|save|target|value|volatile|common"
)
_VENDOR_ATTRIBUTE = r"automatic|static|device|managed|pinned"
_ATTRIBUTE = rf"(?:{_STANDARD_ATTRIBUTE}|{_VENDOR_ATTRIBUTE})\b(?:{_BRACKETS})?"
_CHARACTER_LENGTH = rf"\*\d+|\*{_BRACKETS}"
# Both give the type, the attributes and the list of names. The old form has no "::".
DECLARATION = rf"({_TYPE})?((?:,?{_ATTRIBUTE})*)::(.*)"
OLD_DECLARATION = rf"(?:({_TYPE})|({_ATTRIBUTE})(?=.))? ?(.*)"
DIMENSION = rf"dimension{_INSIDE_BRACKETS}"
DECLARED = rf"({VARIABLE})({_BRACKETS})?(?:{_CHARACTER_LENGTH})?(?:=(.+))?"  # name, bounds, value
