"""What expressions mean, and how their mistakes are reported."""

import pytest

from harness import run

RECORD = """{"n":5,"x":0.1,"s":"Héllo","nil":null,"no":false,"tags":["a","b"],"geo":{"c":"NO"},\
"Order Total":7,"q-value":0.01,"t":"2027-01-02T03:04:05Z"}\n"""

TRUE = r"""
n == 5.0 && n != 4 && n < 6 && n <= 5 && n > -1 && n >= 5
s == "Héllo" && s > 'H' && 'é' > 'z' && 'it\'s' == "it's"
nil == null && absent == null && n != null && n != '5'
tags[1] == 'b' && tags[2] == null && geo.c == 'NO' && geo == geo
`Order Total` == 7 && `q-value` <= 0.01
s =~ '^H.llo$' && s !~ '^h' && s =~ '(?i)^h' && n =~ '^\d$' && nil !~ ''
s =~ '^Hx?é' && s =~ '^x|llo' && s =~ '^Hx*é' && s =~ '^Hx{0,1}é' && s =~ '^Héé?l'
1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 10 - 3 - 2 == 5 && n-1 == 4 && -n == -5
x + 0.2 == 0.3 && n / 2 == 2.5 && n % 3 == 2 && -7 % 3 == -1
9007199254740992 + 1 == 9007199254740993
n / 0 == null && n % 0 == null && n + nil == null && n + s == null && s + '!' == 'Héllo!'
true || false && false
!no && !nil && !absent && !!n && 0 && ''
if(n > 1, 'a', 'b') == 'a' && if(nil, 1, 2) == 2 && if(no, 1) == null
coalesce(absent, nil, n, 6) == 5 && coalesce(nil) == null
substr(s, 1, 2) == 'él' && substr(s, -2) == 'lo' && substr(s, 9) == '' && substr(nil, 1) == null
sub(s, 'l', 'L') == 'HéLlo' && sub(s, '(.)(.)', '$2\1') == 'éHllo' && sub(s, 'z', '') == s
lower(s) == 'héllo' && upper(s) == 'HÉLLO'
length(s) == 5 && length(tags) == 2 && length(geo) == 1 && length(nil) == null
number(' +007.50') == 7.5 && number('7 kg') == null && number(n) == 5
strptime('1970-01-02 +0100', '%Y-%m-%d %z') == 82800 && strptime('soon', '%Y') == null
strptime('1/1/1970 3:04:05 PM', '%m/%d/%Y %I:%M:%S %p') == 54245
strptime('3:04:05.25 PM UTC', '%I:%M:%S.%f %p %Z') == 54245 && strptime('%Z', '%%Z') == 0
strptime('060 00:00:00 1972', '%j %T %Y') == strptime('1972-02-29', '%F')
strptime('00:00:01,02', '%T,%d') == 86401 && strptime('00:00:01,02', '%T') == 1
strptime('9000000000000', '%s') == null && strftime(0, '%9999Y') == null && strftime(0, '') == ''
strftime(t, '%d %b %H') == '02 Jan 03' && strftime(86400, '%F') == '1970-01-02'
""".strip().splitlines()

FALSE = ["nil < 1", "nil >= nil", "absent > 1", "s > 1", "s < 1", "n == '5'", "nil =~ ''", "no"]


@pytest.mark.parametrize("expression", TRUE + FALSE)
def test_meaning(expression: str, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("TZ", "EST5")
    assert run("rp-grep", expression, stdin=RECORD).text == (RECORD if expression in TRUE else "")


@pytest.mark.parametrize(
    "expression, message",
    [
        ("n = 5", "'==' compares\n  n = 5\n    ^"),
        ("n >", "ends too early"),
        ("s == \u201cx\u201d", "a curly quote"),
        ("n\u00a0> 1", "a no-break space"),
        ("(n", "expected ')'"),
        ("s == 'a", "not closed"),
        ("1 < n < 9", "do not chain"),
        ("n and s", "&&"),
        ("lenght(s)", "length"),
        ("substr(s)", "substr(text, start[, count])"),
        ("s =~ '('", "parenthesis"),
        ("s =~ s", "quoted string"),
        pytest.param("(" * 50000, "nested deeper", id="deep"),
        pytest.param("n+" * 50000, "operands", id="long"),
    ],
)
def test_mistakes(expression: str, message: str) -> None:
    assert message in run("rp-grep", expression, status=2).err


def test_every_where_applies_before_the_command() -> None:
    text = '{"v":"n/a"}\n{"v":1}\n{"v":2}\n{"v":9}\n'
    ran = run("rp-collate", "-a", "sum,v", "--where", "v > 0", "--where", "v < 9", stdin=text)
    assert ran.records == [{"sum_v": 3}]
