// The tests come first: rules, input, streams, the trace and speed. Their
// helpers follow, from the type result on, with the reference solver among them.

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// TestRules plays each testdata/NAME.in. The name states the rule, and
// NAME.out holds the score that follows from it. A misnamed case fails, or it
// would seem to have passed.
func TestRules(t *testing.T) {
	cases, strays := testdataFiles(t)
	for _, path := range strays {
		t.Errorf("no case uses %q: a case is testdata/NAME.in with NAME.out", path)
	}
	for _, path := range cases {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".in"), func(t *testing.T) {
			input, out := readFile(t, path), readFile(t, strings.TrimSuffix(path, ".in")+".out")
			got := runOn(strings.NewReader(input))
			if err := judge(path, got, out); err != nil {
				t.Fatal(err)
			}
			compare(t, input, got)
		})
	}
}

func TestRandomGamesMatchTheReference(t *testing.T) {
	rng := rand.New(rand.NewSource(1))
	var spawns, moves, crosses int
	for i := 0; i < 3000; i++ {
		input := randomGame(rng)
		ref := compare(t, input, runOn(strings.NewReader(input)))
		spawns, moves, crosses = spawns+ref.spawns, moves+ref.moves, crosses+ref.crosses
	}
	if spawns < 500 || moves < 500 || crosses < 500 {
		t.Errorf("games too tame: %d new balls, %d moves and %d crosses scored", spawns, moves, crosses)
	}
}

func TestLargestBoard(t *testing.T) {
	// The last row and column are full of ones but for the corner they share.
	grid := strings.Repeat(strings.Repeat("0 ", 999)+"1\n", 999) + strings.Repeat("1 ", 999) + "0\n"
	got := runOn(strings.NewReader("1000\n" + grid + "1\n1 1 1 1 1 1000 1000\n"))
	expect(t, got, result{stdout: fmt.Sprintln(2 * (999 + 999 + 1))})
}

func TestLongestGame(t *testing.T) {
	got := runOn(strings.NewReader(emptyGrid(5) + "1000000\n" + strings.Repeat(fiveTurns, 200000)))
	expect(t, got, result{stdout: fmt.Sprintln(10 * 200000)})
}

func TestDiagonalsTakeTwoMoreAxes(t *testing.T) {
	defer func(saved []cell) { axes = saved }(axes)
	axes = append([]cell{{1, 1}, {1, -1}}, axes...)
	check(t, `5
1 0 0 0 1
0 1 0 1 0
0 0 0 0 0
0 1 0 1 0
1 0 0 0 1
1
1 3 1  3 1  3 3
`, result{stdout: fmt.Sprintln(2 * (5 + 5 - 1))})
}

func TestAMoveSaysWhatHappenedAndOnlyCollectScores(t *testing.T) {
	b := fourOnesBoard()
	*b.at(cell{5, 1}) = 2
	*b.at(cell{3, 3}) = 1
	moved := b.move(cell{3, 3}, cell{5, 1})
	if want := (landing{at: cell{5, 1}, ball: 1, replaced: true}); moved != want {
		t.Errorf("got %+v, want %+v", moved, want)
	}
	if b.score != 0 || !bytes.Equal(b.row(1), []color{1, 1, 1, 1, 1}) {
		t.Errorf("the move left the score %d and the row %v, want 0 and five ones", b.score, b.row(1))
	}
	gained := b.collect(moved)
	if want := (gain{10, []cell{{1, 1}, {2, 1}, {3, 1}, {4, 1}, {5, 1}}}); !reflect.DeepEqual(gained, want) {
		t.Errorf("got %+v, want %+v", gained, want)
	}
}

func TestMovingNoBallChangesNothing(t *testing.T) {
	for _, to := range []cell{{1, 1}, {3, 3}} { // a full cell and an empty one
		b := fourOnesBoard()
		moved := b.move(cell{2, 2}, to)
		if moved != (landing{at: to, noBall: true}) || !reflect.DeepEqual(b, fourOnesBoard()) {
			t.Errorf("to %v: got %+v and the board %+v", to, moved, b)
		}
	}
}

func TestAnEmptyCellIsInNoRun(t *testing.T) {
	if runs := fourOnesBoard().runs(cell{3, 3}); len(runs) > 0 {
		t.Errorf("got %v", runs)
	}
}

// TestReadmeEditsCombine builds main.go with every mix of the README's edits.
func TestReadmeEditsCombine(t *testing.T) {
	readme := readFile(t, "README.md")
	diffs := regexp.MustCompile("(?s)```diff\n(.*?)```").FindAllStringSubmatch(readme, -1)
	cases := regexp.MustCompile("`(\\S+)`:\\s+(\\d+)\\s+becomes\\s+(\\d+)").FindAllStringSubmatch(readme, -1)
	if len(diffs) != 4 || len(cases) != 3 {
		t.Fatalf("the README has %d diffs and %d named cases, want 4 and 3", len(diffs), len(cases))
	}
	for _, mix := range strings.Fields("none 1 2 3 4 12 13 14 23 24 34 123 124 134 234 1234") {
		t.Run(mix, func(t *testing.T) {
			made := func(edit int) bool { return strings.Contains(mix, strconv.Itoa(edit)) }
			source := readFile(t, "main.go")
			for i, diff := range diffs {
				if made(i + 1) {
					source = patch(t, source, diff[1])
				}
			}
			binary := build(t, source)
			play := func(input string, args ...string) result {
				return runCommand(t, exec.Command(binary, args...), strings.NewReader(input))
			}
			scores := func(name, want string) (trace string) {
				got := play(readFile(t, "testdata/"+name+".in"), "-trace")
				if err := judge(name, got, want); err != nil {
					t.Error(err)
				}
				return got.stderr
			}

			var traces string
			for i, c := range cases {
				name, want := c[1], c[2]
				if made(i + 1) {
					want = c[3]
				}
				traces += scores(name, want)
			}
			traces += scores("sample", "20")
			traces += scores("run-through-both-balls-scores-once", "10")
			traces += scores("new-ball-scores-though-the-move-is-impossible", "10")
			for text, due := range map[string]bool{
				"1 appears at (4,1): +10":           made(2),
				"nothing appears at (5,1)":          made(3),
				"nothing moves from (1,5) to (5,5)": made(3),
				"replaces the ball":                 !made(3),
				"no ball to move":                   false,
			} {
				if want := due && !made(4); strings.Contains(traces, text) != want {
					t.Errorf("%q in the traces is %v, want %v:\n%s", text, !want, want, traces)
				}
			}

			if made(4) {
				const impossible = "1 1 1 2 2 3 3\n" // (2,2) is empty.
				expect(t, play(editLine(sample, 9, "7"), "-trace"), result{stdout: "20\n"})
				expect(t, play(sample+impossible), result{stdout: "20\n"})
				expect(t, play(editLine(sample, 9, "6")+impossible), result{stdout: "20\n"})
				expect(t, play(""), result{stdout: "0\n"})
			}
		})
	}
}

func TestInputForms(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample) }
	for _, tt := range []struct{ name, input string }{
		{"CRLF", replace("\n", "\r\n")},
		{"CR", replace("\n", "\r")},
		{"no final newline", strings.TrimSpace(sample)},
		{"blank lines", "\n\n" + replace("\n", "\n \n\n")},
		{"one line", replace("\n", " ")},
		{"one number a line", replace(" ", "\n")},
		{"tabs", replace(" ", "\t")},
		{"form feeds and vertical tabs", replace(" ", "\v", "\n", "\f")},
		{"padding longer than the buffer", strings.Repeat(" ", 200000) + replace(" ", "   ")},
		{"padding of non-breaking spaces", " " + strings.Repeat("\u00a0", 100000) + sample},
		{"commas", replace(" ", ",")},
		{"commas and spaces", replace(" ", ", ")},
		{"semicolons", replace(" ", ";")},
		{"spreadsheet with empty columns", replace(" ", ",", "\n", ",,,\r\n")},
		{"non-breaking spaces", replace(" ", "\u00a0")},
		{"narrow and figure spaces", replace(" ", "\u202f", "\n", "\u2007")},
		{"full-width spaces", replace(" ", "\u3000")},
		{"thin spaces", replace(" ", "\u2009")},
		{"zero-width spaces at line ends", replace("\n", "\u200b\n")},
		{"direction marks around lines", "\u202a" + replace("\n", "\u202c\n\u202a")},
		{"BOM", "\ufeff" + sample},
		{"Ctrl-Z on its own line", sample + "\x1a"},
		{"Ctrl-Z after the last digit", strings.TrimSpace(sample) + "\x1a"},
		{"leading zeros", "0" + replace(" ", " 00")},
		{"longest number, then a long separator", strings.Repeat("0", 99) + replace("\n", "\u3000")},
	} {
		t.Run(tt.name, func(t *testing.T) { check(t, tt.input, result{stdout: "20\n"}) })
	}
}

// A pipe may end a read anywhere: in a number, in a separator, or between CR and LF.
func TestInputMayBeCutAnywhere(t *testing.T) {
	game := "\ufeff005\n" +
		"0 0 0 0 0\n" +
		"0, 00, 000, 0000, 00000\n" +
		"0\u00a00\u30000\u200b0\t0\n" +
		"0 0 0 0 0 \u200b\n" +
		"2 02 002 0002 9\n" +
		"101\n" +
		strings.Repeat(fiveTurns, 20) +
		"2 03\u00a0003\u30000003 3 05 005\n" // The move completes the bottom row.
	game = strings.ReplaceAll(game, "\n", "\r\n")
	want := result{fmt.Sprintln(20*10 + 10), "lines: line 108: warning: the moved ball replaces the ball at (5,5)\n", 0}
	for cut := 0; cut <= len(game); cut++ {
		head, tail := game[:cut], game[cut:]
		got := runOn(io.MultiReader(strings.NewReader(head), strings.NewReader(tail)))
		if got != want {
			t.Fatalf("cut at byte %d, before %.20q:\n got %#v\nwant %#v", cut, tail, got, want)
		}
	}
}

func TestLeadingZeroIsNotOctal(t *testing.T) {
	check(t, "0"+emptyGrid(10)+"01\n08 09 010 9 10 08 08\n", result{stdout: "0\n"})
}

func TestCaseIsTakenAsPeopleSaveIt(t *testing.T) {
	twenty := result{"20\n", "a warning\n", 0}
	for _, tt := range []struct {
		got       result
		out, want string
	}{
		{twenty, "20", "<nil>"},
		{twenty, "20\r", "<nil>"},
		{twenty, "\ufeff20 \r\n\r\n", "<nil>"},
		{twenty, "22\r\n", "mine.in scores 20, want 22:\na warning\n"},
		{result{stdout: "20\n"}, "22", "mine.in scores 20, want 22"},
		{twenty, "2 0", `mine.in: its .out file holds "2 0", want one number`},
		{twenty, "", `mine.in: its .out file holds "", want one number`},
		{twenty, asUTF16("20"), `mine.in: its .out file holds "2\x000\x00" (not UTF-8 text), want one number`},
		{result{"", "an error\n", 1}, "20", "mine.in has no score, want 20:\nan error\n"},
	} {
		if got := fmt.Sprint(judge("mine.in", tt.got, tt.out)); got != tt.want {
			t.Errorf("with %q in mine.out: got %q, want %q", tt.out, got, tt.want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for _, tt := range []struct{ name, records, stdout, stderr string }{
		{"new ball on its own color", "1\n1 2 1 1 5 2 5\n", "0\n",
			"line 8: warning: the new ball replaces the ball at (2,1)"},
		{"new ball on another color", "1\n2 4 1 1 5 2 5\n", "0\n",
			"line 8: warning: the new ball replaces the ball at (4,1)"},
		{"move from a cell just cleared", "1\n1 5 1 2 1 3 3\n", "10\n",
			"line 8: warning: no ball to move at (2,1)"},
		{"moved ball on a ball", "1\n2 3 3 1 5 4 1\n", "0\n",
			"line 8: warning: the moved ball replaces the ball at (4,1)"},
		{"empty cell moved onto itself", "1\n2 3 3 2 4 2 4\n", "0\n",
			"line 8: warning: no ball to move at (2,4)"},
		{"two in one record", "1\n2 1 5 2 4 1 1\n", "0\n",
			"line 8: warning: the new ball replaces the ball at (1,5)\nlines: line 8: warning: no ball to move at (2,4)"},
		{"record over several lines", "1\n\n2\n3 3\n2 4\n1 1\n", "0\n",
			"line 9: warning: too few numbers for a record of 7\nlines: line 9: warning: no ball to move at (2,4)"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			check(t, fourOnes+tt.records, result{tt.stdout, "lines: " + tt.stderr + "\n", 0})
		})
	}
}

// TestNothingIsReadAfterRecordK delivers a game and a tail in one read.
func TestNothingIsReadAfterRecordK(t *testing.T) {
	const game = fourOnes + "1\n1 5 1 1 5 2 5"
	const hint = "lines: line 8: warning: too many numbers for a record of 7\n"
	left := func(line int, word string) string {
		return fmt.Sprintf("lines: line %d: warning: ignoring input after record k, starting with %s\n", line, word)
	}
	for _, tt := range []struct{ name, tail, stderr string }{
		{"LF", "\n", ""},
		{"CR", "\r", ""},
		{"space", " ", ""},
		{"non-breaking space", "\u00a0", ""},
		{"blank lines", "\n\n \n", ""},
		{"half of a separator", "\n\xe3\x80", ""},
		{"k too small", "\n2 3 3 3 3 4 4\n2 3 3 3 3 4 5\n", left(9, `"2"`)},
		{"unfinished zero on the last line", " 0", hint + left(8, `"0"`)},
		{"extra one", "\n1\n", left(9, `"1"`)},
		{"words after blank lines", "\n\n\nSample Output\n", left(11, `"Sample"`)},
		{"input after Ctrl-Z", "\n\x1a7", left(9, `"7"`)},
		{"binary tail", "\n\xff\x1b", left(9, `"\xff\x1b" (not UTF-8 text)`)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			stdin := thenRead(game+tt.tail, func() error {
				t.Error("there was a read after record k")
				return io.EOF
			})
			expect(t, runOn(stdin), result{"10\n", tt.stderr, 0})
		})
	}
}

func TestSlowInputIsReadUpToTheSeparatorAfterRecordK(t *testing.T) {
	const later = "9\n"
	input := strings.NewReader(sample + later)
	expect(t, runOn(iotest.OneByteReader(input)), result{stdout: "20\n"})
	if input.Len() != len(later) {
		t.Errorf("%d bytes are unread, want %d", input.Len(), len(later))
	}
}

func TestErrors(t *testing.T) {
	const missing = "is missing at the end of the input"
	const badSize = `line 1: board size n is %s, want 5 to 1000`
	eleven, _ := legalGame(10, 11)
	size := func(found string) string { return fmt.Sprintf(badSize, found) }
	for _, tt := range []struct{ name, input, stderr string }{
		{"empty", "", "line 1: board size n " + missing + ", want 5 to 1000"},
		{"only separators", "\ufeff \n,\n", "line 1: board size n " + missing + ", want 5 to 1000"},
		{"no grid", "5\n", "line 1: cell (1,1) " + missing + ", want 0 to 9"},
		{"short grid", "5\n0 0 0 0 0\n0 0\n", "line 3: cell (3,2) " + missing + ", want 0 to 9"},
		{"no k", fourOnes, "line 6: record count k " + missing + ", want 1 to 1000000"},
		{"no record", fourOnes + "1\n", "line 7: k is 1 but there are 0 records"},
		{"wide space for a record", fourOnes + "1\n\u3000\n", "line 7: k is 1 but there are 0 records"},
		{"one record of two", fourOnes + "2\n1 5 1 1 5 2 5", "line 7: k is 2 but there is 1 record"},
		{"five records of six", editLine(sample, 9, "6") + "\n\n", "line 9: k is 6 but there are 5 records"},
		{"eleven records of twelve", editLine(eleven, 12, "12"), "line 12: k is 12 but there are 11 records"},
		{"short record", fourOnes + "1\n1 5 1 1 5 2\n", "line 8: y of the move's end " + missing + ", want 1 to 5"},

		{"n too small", "4", size(`"4"`)},
		{"n too large", "1001", size(`"1001"`)},
		{"cell too large", "5\n0 10", `line 2: cell (2,1) is "10", want 0 to 9`},
		{"cell too large before a blank", "5\n10 0", `line 2: cell (1,1) is "10", want 0 to 9`},
		{"grid without spaces", "5\n00300\n", `line 2: cell (1,1) is "00300", want 0 to 9`},
		{"dot for an empty cell", "5\n.", `line 2: cell (1,1) is ".", want 0 to 9`},
		{"k zero", fourOnes + "0\n", `line 7: record count k is "0", want 1 to 1000000`},
		{"k too large", fourOnes + "1000001\n", `line 7: record count k is "1000001", want 1 to 1000000`},
		{"k with a letter", fourOnes + "1x\n", `line 7: record count k is "1x", want 1 to 1000000`},
		{"k ten times the limit", fourOnes + "10000000\n", `line 7: record count k is "10000000", want 1 to 1000000`},
		{"color zero", fourOnes + "1\n0", `line 8: color of the new ball is "0", want 1 to 9`},
		{"color too large", fourOnes + "1\n10", `line 8: color of the new ball is "10", want 1 to 9`},

		{"heading", "Sample Input I\n" + sample, size(`"Sample"`)},
		{"fraction", "5.5", size(`"5.5"`)},
		{"negative", "-5", size(`"-5"`)},
		{"plus sign", "+5", size(`"+5"`)},
		{"exponent", "1e1", size(`"1e1"`)},
		{"5 modulo 32 bits", "4294967301", size(`"4294967301"`)},
		{"5 modulo 64 bits", "18446744073709551621", size(`"18446744073709551621"`)},
		{"long word is cut", "abcdefghijklmnopqrstu", size(`"abcdefghijklmnopqrst"...`)},
		{"longest word", strings.Repeat("0", 100), size(`"00000000000000000000"...`)},
		{"too many leading zeros", strings.Repeat("0", 100) + "5", size(`"00000000000000000000"... (over 100 bytes)`)},
		{"escape sequence", "\x1b[2J\"", size(`"\x1b[2J\""`)},
		{"look-alike digit", "\uff15", size(`"\uff15"`)},
		{"letter whose low byte is a digit", "\u0135", size(`"\u0135"`)},
		{"long UTF-8 word", strings.Repeat("\u20ac", 50),
			size(`"` + strings.Repeat(`\u20ac`, 20) + `"... (over 100 bytes)`)},

		{"UTF-16", asUTF16("\ufeff" + sample), size(`"\xff\xfe7\x00" (not UTF-8 text)`)},
		{"UTF-16 without a BOM", asUTF16(sample), size(`"7\x00" (not UTF-8 text)`)},
		{"Latin-1 non-breaking space", "5\xa00", size(`"5\xa00" (not UTF-8 text)`)},
		{"half a character", "5\xc2", size(`"5\xc2" (not UTF-8 text)`)},
	} {
		t.Run(tt.name, func(t *testing.T) { check(t, tt.input, result{"", "lines: " + tt.stderr + "\n", 1}) })
	}
}

func TestReaderStopsAtItsFirstError(t *testing.T) {
	in := newReader(strings.NewReader("7 8\n"))
	first := in.number("first", 1, 5)
	second := in.number("second", 1, 9)
	const want = `line 1: first is "7", want 1 to 5`
	if first != 0 || second != 0 || fmt.Sprint(in.err) != want {
		t.Errorf("got %d, %d and %q, want 0, 0 and %q", first, second, in.err, want)
	}
}

func TestNoOtherByteIsADigitOrASeparator(t *testing.T) {
	for c := 0; c < 256; c++ {
		word := string([]byte{'5', byte(c)})
		if strings.ContainsAny(word[1:], "0123456789 \t\n\v\f\r,;\x1a") {
			continue
		}
		got := runOn(strings.NewReader(word))
		if want := fmt.Sprintf("lines: line 1: board size n is %+q", word); !strings.HasPrefix(got.stderr, want) {
			t.Errorf("got %q, want it to start with %q", got.stderr, want)
		}
	}
}

func TestSeparatorsAreWhiteSpaceAndInvisibleCharacters(t *testing.T) {
	for c := rune(0); c <= unicode.MaxRune; c++ {
		if want := !wordPattern.MatchString(string(c)); isSeparator(c) != want {
			t.Fatalf("isSeparator(%U) = %v, want %v", c, !want, want)
		}
	}
}

func TestCoordinatesStayOnTheBoard(t *testing.T) {
	for i, field := range []string{
		"x of the new ball", "y of the new ball",
		"x of the move's start", "y of the move's start",
		"x of the move's end", "y of the move's end",
	} {
		for _, value := range []string{"0", "6"} {
			input := fourOnes + "1\n1 " + strings.Repeat("3 ", i) + value + strings.Repeat(" 3", 5-i)
			message := fmt.Sprintf("lines: line 8: %s is %q, want 1 to 5\n", field, value)
			check(t, input, result{"", message, 1})
		}
	}
}

func TestLineNumbers(t *testing.T) {
	const hint = `lines: line 2: warning: too few numbers for a row of 5\n`
	for before, line := range map[string]int{
		"\n\n": 3, "\r\r": 3, "\r\n\r\n": 3, "\n\r": 3, "\r \n": 3, "\r\r\n": 3, "\r\n\n": 3, "\v\f,": 1,
		"5\r0\n": 3, "5\r\n0\r\n": 3, "5 \n0 ": 2, strings.Repeat("\r\n", 70000): 70001,
	} {
		got := runOn(iotest.OneByteReader(strings.NewReader(before + "x\n\n")))
		if want := fmt.Sprintf(`^(%s)?lines: line %d: .* is "x".*\n$`, hint, line); !regexp.MustCompile(want).MatchString(got.stderr) {
			t.Errorf("after %.20q: got %q, want it to match %q", before, got.stderr, want)
		}
		check(t, before+"x\n\n", got)
	}
}

func TestFirstMessageNamesTheSlip(t *testing.T) {
	const row = "0 0 0 0 0 0 3"
	edit := func(line int, replacement string) string { return editLine(sample, line, replacement) }
	for _, tt := range []struct{ name, input, hint string }{
		{"short row", edit(3, "0 0 0 3 0 0"), "line 3: warning: too few numbers for a row of 7"},
		{"long row", edit(3, row+" 0"), "line 3: warning: too many numbers for a row of 7"},
		{"long last row", edit(8, row+" 0"), "line 8: warning: too many numbers for a row of 7"},
		{"n too large", edit(1, "8"), "line 2: warning: too few numbers for a row of 8"},
		{"n too small", edit(1, "6"), "line 2: warning: too many numbers for a row of 6"},
		{"n twice", edit(1, "7 7"), "line 1: warning: too many numbers for n"},
		{"n twice after blank lines", edit(1, "\n\n7 7"), "line 3: warning: too many numbers for n"},
		{"all but n on one line", "5\n" + strings.Repeat("0 ", 25) + "1 1 3 3 4 4 5 5", "line 2: warning: too many numbers for a row of 5"},
		{"only a bad k on its own line", strings.ReplaceAll(fourOnes, "\n", " ") + "\n0", "line 1: warning: too many numbers for n"},
		{"missing row", edit(5, ""), "line 9: warning: too few numbers for a row of 7"},
		{"extra row", edit(8, row+"\n1 1 1 1 1 1 1"), "line 9: warning: too many numbers for k"},
		{"missing k", edit(9, ""), "line 10: warning: too many numbers for k"},
		{"short record", edit(11, "3 6 2 3 1 5"), "line 11: warning: too few numbers for a record of 7"},
		{"long record", edit(11, "3 6 2 3 1 5 2 0"), "line 11: warning: too many numbers for a record of 7"},
		{"two slips", editLine(edit(3, "0"), 5, "0"), "line 3: warning: too few numbers for a row of 7"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			got := runOn(strings.NewReader(tt.input))
			if !strings.HasPrefix(got.stderr, "lines: "+tt.hint+"\nlines: ") || strings.Count(got.stderr, " numbers for ") != 1 {
				t.Errorf("want %q, once and first, in\n%s", tt.hint, got.stderr)
			}
			saved := strings.ReplaceAll(tt.input, "\n", ",\r\n")
			expect(t, runOn(strings.NewReader(saved)), got)
			compare(t, saved, got)
		})
	}
}

func TestEveryLostOrExtraNumberIsBlamedOnItsLine(t *testing.T) {
	legal, _ := legalGame(12, 30)
	for _, game := range []string{sample, legal} {
		for i, line := range strings.Split(strings.TrimSpace(game), "\n") {
			words := strings.Fields(line)
			slips := []string{line + " 0", line + " 3"}
			for j := 0; j < len(words) && len(words) > 1; j++ {
				head := strings.Join(words[:j], " ") + " "
				slips = append(slips, head+strings.Join(words[j+1:], " "), head+"3 "+strings.Join(words[j:], " "))
			}
			for _, slip := range slips {
				got := runOn(strings.NewReader(editLine(game, i+1, slip)))
				if !strings.HasPrefix(got.stderr, fmt.Sprintf("lines: line %d: ", i+1)) {
					t.Fatalf("with %q on line %d, got\n%s", slip, i+1, got.stderr)
				}
			}
		}
	}
}

func TestOnlyAnUnevenGridOnNLinesGetsAHintByItself(t *testing.T) {
	const uneven = "5\n0 0 0 0\n1 1 1 1 0\n0 0 0 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n1\n1 5 5 5 5 5 2\n"
	const hint = "lines: line %d: warning: too few numbers for a row of 5\n"
	check(t, uneven, result{"0\n", fmt.Sprintf(hint, 2), 0})
	check(t, strings.ReplaceAll(uneven, "\n", "\n\n"), result{"0\n", fmt.Sprintf(hint, 3), 0})
	check(t, strings.Replace(uneven, "0\n1 1", "0 1 1", 1), result{stdout: "0\n"})     // n-1 lines
	check(t, strings.Replace(uneven, "1 1 1 1", "1 1\n1 1", 1), result{stdout: "0\n"}) // n+1 lines

	for perLine := 1; perLine <= 60; perLine++ { // as an editor wraps a long line, n included
		var wrapped strings.Builder
		for i, word := range strings.Fields(sample) {
			wrapped.WriteString(word + " ")
			if (i+1)%perLine == 0 {
				wrapped.WriteString("\n")
			}
		}
		check(t, wrapped.String(), result{stdout: "20\n"})
	}
}

func TestGameOnOneLineGetsNoHint(t *testing.T) {
	grid := "\n" + strings.ReplaceAll(fourOnes, "\n", " ")
	for records, want := range map[string]result{
		"1 2 3 3 4 4 5 4":    {"0\n", "line 2: warning: no ball to move at (4,4)", 0},
		"1 2 3 3 3 3 5 4 9":  {"0\n", `line 2: warning: ignoring input after record k, starting with "9"`, 0},
		"1 2 3 3 3 3 5 4\n9": {"0\n", `line 3: warning: ignoring input after record k, starting with "9"`, 0},
		"1 2 3 3 3 3 5 6\n":  {"", `line 2: y of the move's end is "6", want 1 to 5`, 1},
		"2 2 3 3 3 3 5 4\n":  {"", "line 2: k is 2 but there is 1 record", 1},
	} {
		want.stderr = "lines: " + want.stderr + "\n"
		expect(t, runOn(strings.NewReader(grid+records)), want)
		compare(t, grid+records, want)
	}
}

func TestHintWaitsForTheNextMessage(t *testing.T) {
	const (
		warns = "2 1 5 1 5 1 5\n"
		split = "2 3 3\n3 3 4 4\n"
		ball  = "lines: line %d: warning: the new ball replaces the ball at (1,5)\n"
		hint  = "lines: line 9: warning: too few numbers for a record of 7\n"
	)
	check(t, fourOnes+"2\n"+warns+split, result{"0\n", fmt.Sprintf(ball, 8), 0})
	check(t, fourOnes+"4\n"+warns+split+warns+warns, result{"0\n", fmt.Sprintf(ball+hint+ball+ball, 8, 11, 12), 0})
}

func TestRandomLayoutsMatchTheReference(t *testing.T) {
	rng, hints := rand.New(rand.NewSource(4)), 0
	legal, _ := legalGame(6, 3)
	for i := 0; i < 2000; i++ {
		text := []byte([]string{legal, randomGame(rng)}[i%2])
		for edits := 1 + rng.Intn(8); edits > 0; edits-- {
			if p := rng.Intn(len(text)); text[p] <= ' ' || rng.Intn(10) == 0 {
				text[p] = " \n\r"[rng.Intn(3)]
			}
		}
		got := runOn(bytes.NewReader(text))
		compare(t, string(text), got)
		hints += strings.Count(got.stderr, " numbers for ")
	}
	if hints < 500 {
		t.Errorf("layouts too tame: %d hints", hints)
	}
}

func TestEndlessWordIsRefusedAtOnce(t *testing.T) {
	for char, found := range map[string]string{
		"0":    `"` + strings.Repeat("0", 20) + `"... (over 100 bytes)`,
		"\x00": `"` + strings.Repeat(`\x00`, 20) + `"... (not UTF-8 text) (over 100 bytes)`,
	} {
		stdin := thenRead(strings.Repeat(char, 110), func() error { return errors.New("read too far") })
		expect(t, runOn(stdin), result{"", "lines: line 1: board size n is " + found + ", want 5 to 1000\n", 1})
	}
}

func TestFailedRead(t *testing.T) {
	for _, tt := range []struct{ name, input, stderr string }{
		{"at the start", "", "line 1: board size n is unreadable (disk fault), want 5 to 1000"},
		{"inside the last number", fourOnes + "1\n1 5 1 1 5 2 5",
			"line 8: y of the move's end is unreadable (disk fault), want 1 to 5"},
		{"between records", fourOnes + "2\n1 5 1 1 5 2 5\n",
			"line 8: color of the new ball is unreadable (disk fault), want 1 to 9"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			stdin := thenRead(tt.input, func() error { return errors.New("disk fault") })
			expect(t, runOn(stdin), result{"", "lines: " + tt.stderr + "\n", 1})
		})
	}
	t.Run("along with the last record", func(t *testing.T) {
		stdin := thenRead(sample, func() error { return errors.New("disk fault") })
		expect(t, runOn(iotest.DataErrReader(stdin)), result{stdout: "20\n"})
	})
}

func TestFailedWrite(t *testing.T) {
	full := writerFunc(func([]byte) (int, error) { return 0, errors.New("disk full") })
	for name, input := range map[string]string{
		"score":                       sample,
		"score of a game with a slip": strings.ReplaceAll(sample, " ", "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			var stderr strings.Builder
			status := run(nil, strings.NewReader(input), full, &stderr)
			expect(t, result{"", stderr.String(), status}, result{"", "lines: disk full\n", 1})
		})
	}
	t.Run("warning", func(t *testing.T) {
		var stdout strings.Builder
		status := run(nil, strings.NewReader(fourOnes+"1\n1 5 1 3 3 4 4\n"), &stdout, full)
		expect(t, result{stdout.String(), "", status}, result{stdout: "10\n"})
	})
}

func TestRefusedInputThatNeverEndsIsLeft(t *testing.T) {
	defer func(saved time.Duration) { patience = saved }(patience)
	patience = time.Millisecond
	testOver := make(chan struct{})
	defer close(testOver)
	silence := func([]byte) (int, error) {
		<-testOver
		return 0, io.EOF
	}
	flood := func(p []byte) (int, error) {
		select {
		case <-testOver:
			return 0, io.EOF
		default:
			return copy(p, "y\n"), nil
		}
	}
	for _, rest := range []readerFunc{silence, flood} {
		expect(t, runOn(io.MultiReader(strings.NewReader("x\n"), rest)), result{"", xIsNoSize, 1})
	}
}

func TestRestOfARefusedPasteIsDropped(t *testing.T) {
	paste := strings.NewReader("x\n" + strings.Repeat("9\n", 100000) + strings.Repeat("x", 100000))
	expect(t, runOn(paste), result{"", xIsNoSize, 1})
	if paste.Len() > 0 {
		t.Errorf("%d bytes are left for the shell", paste.Len())
	}
}

// A terminal can be read again after Ctrl-D, and would then wait.
func TestInputThatHasEndedIsNotReadAgain(t *testing.T) {
	for _, input := range []string{"", "x\n", "5\n0", fourOnes + "1\n", strings.TrimSpace(sample)} {
		typed, ends := strings.NewReader(input), 0
		runOn(readerFunc(func(p []byte) (int, error) {
			if typed.Len() == 0 {
				ends++
			}
			return typed.Read(p)
		}))
		if ends != 1 {
			t.Errorf("the end of %.20q was read %d times, want once", input, ends)
		}
	}
}

func TestMessagesAppearBeforeEachWaitAndTheScoreLast(t *testing.T) {
	var screen strings.Builder
	wait := func() error {
		screen.WriteString("(wait)\n")
		return io.EOF
	}
	stdin := io.MultiReader(thenRead(fourOnes+"2\n2 3 3 4 4 5 4\n", wait), thenRead("2 3 4 3 4 1 1\n9\n", wait))
	status := run([]string{"-trace"}, stdin, &screen, &screen)
	expect(t, result{withoutPictures(screen.String()), "", status}, result{stdout: `turn 1: 2 appears at (3,3)
turn 1: nothing moves from (4,4) to (5,4)
lines: line 8: warning: no ball to move at (4,4)
(wait)
turn 2: 2 appears at (3,4)
turn 2: 2 moves from (3,4) to (1,1)
lines: line 9: warning: the moved ball replaces the ball at (1,1)
lines: line 10: warning: ignoring input after record k, starting with "9"
0
`})
}

func TestProcessGetsTheRealStreamsAndExitsWhileItsPipeIsOpen(t *testing.T) {
	for _, input := range []string{sample, sample + "9", "x\n"} {
		expect(t, runProcess(t, input), runOn(strings.NewReader(input)))
	}
}

func TestProcessGetsTheRealArguments(t *testing.T) {
	expect(t, runProcess(t, "", "-x"), runOn(strings.NewReader(""), "-x"))
}

func TestArguments(t *testing.T) {
	const advice = "; pipe the file in\n" + usage
	for args, want := range map[string]result{
		"-h":               {"", usage, 0},
		"--help":           {"", usage, 0},
		"sample.in":        {"", `lines: bad arguments "sample.in"` + advice, 2},
		"-trace sample.in": {"", `lines: bad arguments "-trace sample.in"` + advice, 2},
		"-trace=maybe":     {"", `lines: bad arguments "-trace=maybe"` + advice, 2},
		"-\x1b[2J":         {"", `lines: bad arguments "-\x1b[2J"` + advice, 2},
	} {
		expect(t, runOn(iotest.ErrReader(errors.New("waited on stdin")), strings.Fields(args)...), want)
	}
}

func TestUsageShowsAWorkingExample(t *testing.T) {
	m := regexp.MustCompile(`(?s)^usage: cat \S+ \| lines .*standard input.*scores (\d+):\s+echo ([\d ]+)\| lines.*-trace.*\n$`).FindStringSubmatch(usage)
	if m == nil {
		t.Fatalf("want the synopsis, the input, an example and the option in %q", usage)
	}
	check(t, m[2], result{stdout: m[1] + "\n"})
}

func TestTraceOfTheSample(t *testing.T) {
	check(t, sample, result{"20\n", `the board as read:
   1 2 3 4 5 6 7
1  . . 3 . . . .
2  . . . 3 . . .
3  . . . 5 5 . .
4  . . . . . . .
5  . . . . . . .
6  . . . 5 5 4 .
7  . . . . 3 . .
turn 1: 5 appears at (5,4)
turn 1: 3 moves from (5,7) to (3,2)
turn 2: 3 appears at (6,2)
turn 2: 3 moves from (3,1) to (5,2)
turn 3: 5 appears at (5,5)
turn 3: 4 moves from (6,6) to (1,2)
turn 4: 3 appears at (1,5)
turn 4: 3 moves from (1,5) to (7,2): +10, total 10
   1 2 3 4 5 6 7
1  . . . . . . .
2  4 . * * * * *
3  . . . 5 5 . .
4  . . . . 5 . .
5  . . . . 5 . .
6  . . . 5 5 . .
7  . . . . . . .
turn 5: 7 appears at (2,4)
turn 5: 5 moves from (4,3) to (5,2): +10, total 20
   1 2 3 4 5 6 7
1  . . . . . . .
2  4 . . . * . .
3  . . . . * . .
4  . 7 . . * . .
5  . . . . * . .
6  . . . 5 * . .
7  . . . . . . .
the board as left:
   1 2 3 4 5 6 7
1  . . . . . . .
2  4 . . . . . .
3  . . . . . . .
4  . 7 . . . . .
5  . . . . . . .
6  . . . 5 . . .
7  . . . . . . .
`, 0}, "-trace")
}

func TestTraceKeepsItsOrderWithWarningsAndErrors(t *testing.T) {
	check(t, fourOnes+"3\n1 5 1 2 1 3 3\n2 1 5 1 5 5 5\nx", result{"", `the board as read:
   1 2 3 4 5
1  1 1 1 1 .
2  . . . . .
3  . . . . .
4  . . . . .
5  8 . . . 9
turn 1: 1 appears at (5,1): +10, total 10
   1 2 3 4 5
1  * * * * *
2  . . . . .
3  . . . . .
4  . . . . .
5  8 . . . 9
turn 1: nothing moves from (2,1) to (3,3)
lines: line 8: warning: no ball to move at (2,1)
turn 2: 2 appears at (1,5)
lines: line 9: warning: the new ball replaces the ball at (1,5)
turn 2: 2 moves from (1,5) to (5,5)
lines: line 9: warning: the moved ball replaces the ball at (5,5)
lines: line 10: color of the new ball is "x", want 1 to 9
`, 1}, "-trace")
}

func TestTraceOfALargeBoardHasNoPictures(t *testing.T) {
	input := "51\n1 1 1 1" + strings.TrimPrefix(emptyGrid(51), "51\n0 0 0 0") + "1\n1 51 51 51 51 5 1\n"
	check(t, input, result{"10\n", `the board is too large to draw: n is over 50
turn 1: 1 appears at (51,51)
turn 1: 1 moves from (51,51) to (5,1): +10, total 10
`, 0}, "-trace")
}

func TestTraceDrawsNoBoardThatWasNotRead(t *testing.T) {
	check(t, "x", result{"", xIsNoSize, 1}, "-trace")
	for _, n := range []string{"5", "51"} { // The second would be too large to draw.
		check(t, n+"\n1 x", result{"", `lines: line 2: cell (2,1) is "x", want 0 to 9` + "\n", 1}, "-trace")
	}
}

func TestTraceColumnsLineUp(t *testing.T) {
	ends := func(row string) (columns []int) {
		for _, span := range regexp.MustCompile(`\S+`).FindAllStringIndex(row, -1) {
			columns = append(columns, span[1])
		}
		return columns
	}
	for _, n := range []int{9, 10, 25, 50} {
		input := fmt.Sprintln(n) + strings.Repeat("1 ", n-1) + strings.Repeat("0 ", n*n-n) + fmt.Sprintln(7, 1, 1, n, 1, n, n, n, n)
		trace := runOn(strings.NewReader(input), "-trace").stderr
		if strings.Contains(trace, "too large") {
			t.Fatalf("n = %d is called too large to draw", n)
		}
		_, scored, _ := strings.Cut(trace, "total")
		picture := strings.Split(scored, "\n")[1:]
		if len(picture) < n+1 {
			t.Fatalf("n = %d: no picture of the score in the trace %q", n, trace)
		}
		labels := ends(picture[0])
		if got, want := labels[1]-labels[0], len(strconv.Itoa(n))+1; got != want {
			t.Errorf("n = %d: columns are %d wide, want %d", n, got, want)
		}
		for y := 1; y <= n; y++ {
			if got := ends(picture[y])[1:]; len(got) != n || !reflect.DeepEqual(got, labels) {
				t.Fatalf("n = %d: row %d is out of line:\n%s\n%s", n, y, picture[0], picture[y])
			}
			if label := strconv.Itoa(y); strings.Fields(picture[0])[y-1] != label || strings.Fields(picture[y])[0] != label {
				t.Fatalf("n = %d: no label %d in\n%s\n%s", n, y, picture[0], picture[y])
			}
		}
	}
}

func TestTraceAddsUpToTheScore(t *testing.T) {
	rng, gain := rand.New(rand.NewSource(2)), regexp.MustCompile(`\+\d+`)
	for i := 0; i < 200; i++ {
		input := randomGame(rng)
		ref, _ := referenceRun(input)
		got := runOn(strings.NewReader(input), "-trace")
		sum := 0
		for _, s := range gain.FindAllString(got.stderr, -1) {
			n, _ := strconv.Atoi(s)
			sum += n
		}
		if stars := strings.Count(got.stderr, "*"); sum != ref.score || 2*stars != sum || got.stdout != fmt.Sprintln(sum) {
			t.Fatalf("gains of %d, %d stars and stdout %q, want score %d, on\n%s", sum, stars, got.stdout, ref.score, input)
		}
	}
}

// FuzzRun checks that any bytes get the reference's verdict, in short messages
// that are safe to print, however the reads are cut.
func FuzzRun(f *testing.F) {
	// The fuzzer takes a slow input for a hang, so a large case is no seed.
	const maxSeed = 4096 // bytes: twice the judge's largest game
	cases, _ := testdataFiles(f)
	for _, path := range cases {
		if input := readFile(f, path); len(input) <= maxSeed {
			f.Add(input)
		}
	}
	for _, seed := range []string{
		"", "5.5", "18446744073709551621", asUTF16(sample), strings.Repeat("0", 99) + sample,
		"\ufeff" + strings.NewReplacer(" ", "\u00a0;", "\n", "\r\n").Replace(sample) + "\x1a",
	} {
		f.Add(seed)
	}
	messages := regexp.MustCompile(`^(lines: line [1-9]\d*: [ -~]+\n)*$`)
	f.Fuzz(func(t *testing.T, input string) {
		got := runOn(strings.NewReader(input))
		compare(t, input, got)
		if !messages.MatchString(got.stderr) {
			t.Errorf("malformed messages: %q", got.stderr)
		}
		for _, message := range strings.Split(got.stderr, "\n") {
			if len(message) > 350 {
				t.Errorf("long message: %q", message)
			}
		}
	})
}

func TestLegalGameIsSilentAndAllocatesNothingPerRecord(t *testing.T) {
	allocations := func(k int) float64 {
		input, score := legalGame(100, k)
		check(t, input, result{stdout: fmt.Sprintln(score)})
		return testing.AllocsPerRun(5, func() { run(nil, strings.NewReader(input), io.Discard, io.Discard) })
	}
	// Printing a large score may cost an allocation or two that a small one does not.
	if short, long := allocations(1), allocations(2000); short > 50 || long > short+5 {
		t.Errorf("%v allocations for one record and %v for 2000", short, long)
	}
}

// BenchmarkGame times the command beside the usual ways to read numbers.
func BenchmarkGame(b *testing.B) {
	solvers := []struct {
		name  string
		solve func(io.Reader, io.Writer)
	}{
		{"lines", func(r io.Reader, w io.Writer) { run(nil, r, w, w) }},
		{"Scanner", func(r io.Reader, w io.Writer) {
			words := bufio.NewScanner(r)
			words.Split(bufio.ScanWords)
			fmt.Fprintln(w, playUnchecked(func() int {
				words.Scan()
				v, _ := strconv.Atoi(words.Text())
				return v
			}))
		}},
		{"Fscan", func(r io.Reader, w io.Writer) {
			in, v := bufio.NewReader(r), 0
			fmt.Fprintln(w, playUnchecked(func() int {
				fmt.Fscan(in, &v)
				return v
			}))
		}},
	}
	for _, size := range []struct{ n, k int }{{25, 30}, {1000, 100000}} {
		input, score := legalGame(size.n, size.k)
		want := fmt.Sprintln(score)
		for _, s := range solvers {
			b.Run(fmt.Sprintf("n=%d,k=%d/%s", size.n, size.k, s.name), func(b *testing.B) {
				b.ReportAllocs()
				for i := 0; i < b.N; i++ {
					var out strings.Builder
					s.solve(strings.NewReader(input), &out)
					if out.String() != want {
						b.Fatalf("got %q, want %q", out.String(), want)
					}
				}
			})
		}
	}
}

// A result is all that a user sees of one run.
type result struct {
	stdout, stderr string
	status         int
}

func runOn(stdin io.Reader, args ...string) result {
	var stdout, stderr strings.Builder
	status := run(args, stdin, &stdout, &stderr)
	return result{stdout.String(), stderr.String(), status}
}

func expect(t *testing.T, got, want result) {
	t.Helper()
	if got != want {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// check runs input as a file delivers it and as the slowest pipe does.
func check(t *testing.T, input string, want result, args ...string) {
	t.Helper()
	expect(t, runOn(strings.NewReader(input), args...), want)
	expect(t, runOn(iotest.OneByteReader(strings.NewReader(input)), args...), want)
}

// testdataFiles returns the input of each case, and the strays: files that look
// like part of a case but belong to none.
func testdataFiles(t testing.TB) (cases, strays []string) {
	t.Helper()
	paths := caseLikeFiles(t)
	atTop := map[string]bool{}
	for _, path := range paths {
		atTop[path] = filepath.Dir(path) == "testdata"
	}
	for _, path := range paths {
		suffix := filepath.Ext(path)
		name := strings.TrimSuffix(path, suffix)
		paired := atTop[name+".in"] && atTop[name+".out"]
		if !paired || suffix != ".in" && suffix != ".out" {
			strays = append(strays, path)
		} else if suffix == ".in" {
			cases = append(cases, path)
		}
	}
	return cases, strays
}

// caseLikeFiles lists the .in, .out and .txt files under testdata. It skips Go's
// fuzz corpus, and names that start with a dot, as macOS and Emacs leave those.
func caseLikeFiles(t testing.TB) (paths []string) {
	t.Helper()
	caseLike := regexp.MustCompile(`(?i)\.(in|out|txt)$`)
	err := fs.WalkDir(os.DirFS("."), "testdata", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		skip := strings.HasPrefix(entry.Name(), ".") || path == "testdata/fuzz/FuzzRun"
		if skip && entry.IsDir() {
			return fs.SkipDir
		}
		if !skip && !entry.IsDir() && caseLike.MatchString(path) {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(paths) == 0 {
		t.Fatal("no cases in testdata")
	}
	return paths
}

// readFile returns the text at path with LF line ends, as an editor may save CRLF.
func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// sample is the statement's game: 14 lines that score 20. Tests rely on its exact
// bytes, so it is not read from testdata, where a file may be saved in any form.
const sample = `7
0 0 3 0 0 0 0
0 0 0 3 0 0 0
0 0 0 5 5 0 0
0 0 0 0 0 0 0
0 0 0 0 0 0 0
0 0 0 5 5 4 0
0 0 0 0 3 0 0
5
5 5 4 5 7 3 2
3 6 2 3 1 5 2
5 5 5 6 6 1 2
3 1 5 1 5 7 2
7 2 4 4 3 5 2
`

// fourOnes is lines 1 to 6 of a game: a ball of color 1 on (5,1) scores 10.
const fourOnes = `5
1 1 1 1 0
0 0 0 0 0
0 0 0 0 0
0 0 0 0 0
8 0 0 0 9
`

// fiveTurns scores 10: its moves fill an empty top row, which vanishes.
const fiveTurns = "1 3 3 3 3 1 1\n1 3 3 3 3 2 1\n1 3 3 3 3 3 1\n1 3 3 3 3 4 1\n1 3 3 3 3 5 1\n"

// emptyGrid returns n and a grid with no balls, on n+1 lines.
func emptyGrid(n int) string {
	return fmt.Sprintln(n) + strings.Repeat(strings.Repeat("0 ", n)+"\n", n)
}

// fourOnesBoard returns the board that fourOnes shows.
func fourOnesBoard() *board {
	b := newBoard(5)
	copy(b.row(1), []color{1, 1, 1, 1, 0})
	copy(b.row(5), []color{8, 0, 0, 0, 9})
	return &b
}

const xIsNoSize = `lines: line 1: board size n is "x", want 5 to 1000` + "\n"

// editLine returns text with the given line, counted from 1, replaced.
func editLine(text string, line int, replacement string) string {
	lines := strings.Split(text, "\n")
	lines[line-1] = replacement
	return strings.Join(lines, "\n")
}

// asUTF16 encodes s as PowerShell's ">" does, less the BOM.
func asUTF16(s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

// withoutPictures drops the pictures of the board from a trace.
func withoutPictures(trace string) string {
	return regexp.MustCompile(`(?m)^(the board as .*|\d* +[.*\d ]+)\n`).ReplaceAllString(trace, "")
}

// readerFunc and writerFunc make streams that misbehave or keep watch.
type (
	readerFunc func([]byte) (int, error)
	writerFunc func([]byte) (int, error)
)

func (f readerFunc) Read(p []byte) (int, error)  { return f(p) }
func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// thenRead delivers input, then calls f if asked for more.
func thenRead(input string, f func() error) io.Reader {
	return io.MultiReader(strings.NewReader(input), readerFunc(func([]byte) (int, error) { return 0, f() }))
}

// partRead returns as much of input as the command takes from a file.
func partRead(input string) string {
	var taken strings.Builder
	runOn(io.TeeReader(strings.NewReader(input), &taken))
	return taken.String()
}

// TestMain lets the tests start their own binary as the command. Run in
// process, the command is made so patient that no machine is too slow for it.
func TestMain(m *testing.M) {
	if os.Getenv("LINES_TEST_AS_COMMAND") != "" {
		main()
	}
	patience = time.Hour
	os.Exit(m.Run())
}

// runProcess runs the command as a process, on a pipe that stays open. One that
// waits for more input is killed, and ends the test.
func runProcess(t *testing.T, input string, args ...string) result {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	defer w.Close()
	io.WriteString(w, input)
	const deadline = 30 * time.Second // far more than a loaded machine needs
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Env = append(os.Environ(), "LINES_TEST_AS_COMMAND=1", "GOCOVERDIR="+t.TempDir(), "GORACE=atexit_sleep_ms=0")
	got := runCommand(t, cmd, r)
	if ctx.Err() != nil {
		t.Fatalf("the program did not exit within %v, with its pipe open after %q", deadline, input)
	}
	return got
}

func runCommand(t *testing.T, cmd *exec.Cmd, stdin io.Reader) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// patch applies a diff from the README. Each hunk must fit whole lines of the
// function that its @@ line names, in one place only.
func patch(t *testing.T, source, diff string) string {
	t.Helper()
	for _, hunk := range strings.Split(strings.TrimPrefix(diff, "@@ "), "@@ ") {
		name, lines, closed := strings.Cut(hunk, " @@\n")
		if !closed {
			t.Fatalf("this hunk's first line does not end in @@:\n%s", hunk)
		}
		function := regexp.MustCompile(`(?s)\n` + regexp.QuoteMeta(name) + `\(.*?\n}\n`).FindString(source)
		before, after := "\n", "\n"
		for _, line := range regexp.MustCompile(`.+\n`).FindAllString(lines, -1) {
			if line[0] != '+' {
				before += line[1:]
			}
			if line[0] != '-' {
				after += line[1:]
			}
		}
		if places := strings.Count(function, before); places != 1 {
			t.Fatalf("this hunk fits in %d places, want 1:\n%s", places, hunk)
		}
		edited := strings.Replace(function, before, after, 1)
		source = strings.Replace(source, function, edited, 1)
	}
	return source
}

// build compiles source alone, as a judge does, and returns the binary's path.
func build(t *testing.T, source string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(source), 0666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", "build", "-o", "lines.exe", "main.go") // Windows needs the suffix.
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return filepath.Join(dir, "lines.exe")
}

// judge compares the result of the case at path with the text of its .out file.
func judge(path string, got result, out string) error {
	want := strings.Join(wordPattern.FindAllString(out, -1), " ")
	if _, err := strconv.Atoi(want); err != nil {
		return fmt.Errorf("%s: its .out file holds %s, want one number", path, quote(want))
	}
	messages := ""
	if got.stderr != "" {
		messages = ":\n" + got.stderr
	}
	if got.status != 0 {
		return fmt.Errorf("%s has no score, want %s%s", path, want, messages)
	}
	if got.stdout != want+"\n" {
		return fmt.Errorf("%s scores %s, want %s%s", path, strings.TrimSpace(got.stdout), want, messages)
	}
	return nil
}

// A reference is the slow, plain solver that the program is compared with. It
// shares no code with main.go: where the board walks out from a ball, the
// reference tries every stretch of the ball's row and column.
type reference struct {
	n, score, warnings     int
	balls                  []int // row by row; 0 is empty
	spawns, moves, crosses int   // landings that scored
	end                    int   // where the last word read ends in the input
	leftover               bool  // A word follows record k.
}

// on returns the cell at {x, y}.
func (r *reference) on(p [2]int) *int { return &r.balls[(p[1]-1)*r.n+p[0]-1] }

// land drops a ball and reports whether it scored.
func (r *reference) land(ball int, at [2]int) bool {
	if *r.on(at) != 0 {
		r.warnings++
	}
	*r.on(at) = ball
	doomed, axes := map[[2]int]bool{}, map[int]bool{}
	for axis := range at {
		for first := 1; first <= at[axis]; first++ {
			var stretch [][2]int
			p := at
			for p[axis] = first; p[axis] <= r.n && *r.on(p) == ball; p[axis]++ {
				stretch = append(stretch, p)
			}
			if len(stretch) >= 5 && p[axis] > at[axis] {
				axes[axis] = true
				for _, q := range stretch {
					doomed[q] = true
				}
			}
		}
	}
	for p := range doomed {
		*r.on(p) = 0
	}
	r.score += 2 * len(doomed)
	if len(axes) == 2 {
		r.crosses++
	}
	return len(doomed) > 0
}

func (r *reference) move(from, to [2]int) {
	ball := *r.on(from)
	*r.on(from) = 0
	if ball == 0 {
		r.warnings++
	} else if r.land(ball, to) {
		r.moves++
	}
}

var (
	wordPattern = regexp.MustCompile(`[^\s\v\x85\pZ\p{Cf},;\x1a]+`)
	lineEnd     = regexp.MustCompile(`\r\n|\r|\n`)
)

// referenceRun plays input and reports whether it is a valid game.
func referenceRun(input string) (r reference, ok bool) {
	words := wordPattern.FindAllStringIndex(input, -1)
	ok = true
	take := func(low, high int) int {
		if ok && len(words) > 0 {
			word := input[words[0][0]:words[0][1]]
			r.end = words[0][1]
			words = words[1:]
			v, err := strconv.ParseUint(word, 10, 31)
			if err == nil && len(word) <= 100 && low <= int(v) && int(v) <= high {
				return int(v)
			}
		}
		ok = false
		return low
	}
	r.n = take(5, 1000)
	r.balls = make([]int, r.n*r.n)
	for i := 0; ok && i < r.n*r.n; i++ {
		r.balls[i] = take(0, 9)
	}
	place := func() [2]int { return [2]int{take(1, r.n), take(1, r.n)} }
	for k := take(1, 1000000); ok && k > 0; k-- {
		ball, at, from, to := take(1, 9), place(), place(), place()
		if r.land(ball, at) {
			r.spawns++
		}
		r.move(from, to)
	}
	if ok && len(words) > 0 && utf8.FullRuneInString(input[words[0][0]:]) {
		r.leftover = true
		r.warnings++
	}
	return r, ok
}

// firstSlip returns the hint for the first line of input that holds more or
// fewer words than the statement gives it.
func firstSlip(input string, n int) string {
	parts := 0
	for i, line := range lineEnd.Split(input, -1) {
		found := len(wordPattern.FindAllString(line, -1))
		if found == 0 {
			continue
		}
		part, want := "a record of 7", 7
		switch {
		case parts == 0:
			part, want = "n", 1
		case parts <= n:
			part, want = fmt.Sprint("a row of ", n), n
		case parts == n+1:
			part, want = "k", 1
		}
		if found < want {
			return fmt.Sprintf("lines: line %d: warning: too few numbers for %s\n", i+1, part)
		}
		if found > want {
			return fmt.Sprintf("lines: line %d: warning: too many numbers for %s\n", i+1, part)
		}
		parts++
	}
	return ""
}

// compare fails the test unless got agrees with the reference on input, however
// the reads are cut. It allows only the right hint; other tests say when one is due.
func compare(t *testing.T, input string, got result) reference {
	t.Helper()
	ref, ok := referenceRun(input)
	slow := runOn(iotest.OneByteReader(strings.NewReader(input)))
	if ref.leftover { // Read byte by byte, it never arrives.
		expect(t, slow, runOn(strings.NewReader(input[:ref.end])))
		// Nor may it from a long file, and only what arrives earns a warning.
		arrived, _ := referenceRun(partRead(input))
		ref.warnings = arrived.warnings
	} else {
		expect(t, slow, got)
	}
	got.stderr = strings.Replace(got.stderr, firstSlip(input, ref.n), "", 1)
	if strings.Contains(got.stderr, " numbers for ") {
		t.Fatalf("got %#v, with a wrong or second hint, on %q", got, input)
	}
	messages := strings.Count(got.stderr, "\n")
	if ok && (got.stdout != fmt.Sprintln(ref.score) || got.status != 0 || messages != ref.warnings) {
		t.Fatalf("got %#v, want score %d and %d warnings, on\n%s", got, ref.score, ref.warnings, input)
	}
	if !ok && (got.stdout != "" || got.status != 1 || messages != strings.Count(got.stderr, ": warning: ")+1) {
		t.Fatalf("got %#v, want one error, on %q", got, input)
	}
	return ref
}

// randomGame returns a game with few colors on a dense board, so that it often
// scores. Its records are well formed but need not be possible.
func randomGame(rng *rand.Rand) string {
	n, k, colors := 5+rng.Intn(5), 1+rng.Intn(30), 1+rng.Intn(3)
	if rng.Intn(20) == 0 {
		n = 25
	}
	palette := rng.Perm(9)[:colors]
	ball := func() int { return 1 + palette[rng.Intn(colors)] }
	var b bytes.Buffer
	fmt.Fprintln(&b, n)
	for y := 0; y < n; y++ {
		for x := 0; x < n; x++ {
			fmt.Fprintf(&b, "%d ", ball()*[]int{0, 1, 1, 1, 1, 1}[rng.Intn(6)])
		}
		fmt.Fprintln(&b)
	}
	fmt.Fprintln(&b, k)
	for ; k > 0; k-- {
		fmt.Fprint(&b, ball())
		for i := 0; i < 6; i++ {
			fmt.Fprint(&b, " ", 1+rng.Intn(n))
		}
		fmt.Fprintln(&b)
	}
	return b.String()
}

// legalGame returns a game of three colors on a board that starts 80% full, in
// which every ball comes from a full cell and lands on an empty one.
func legalGame(n, k int) (input string, score int) {
	rng := rand.New(rand.NewSource(3))
	r := reference{n: n, balls: make([]int, n*n)}
	pick := func(full bool) [2]int {
		for {
			if p := [2]int{1 + rng.Intn(n), 1 + rng.Intn(n)}; (*r.on(p) != 0) == full {
				return p
			}
		}
	}
	var b strings.Builder
	fmt.Fprint(&b, n)
	for i := 0; i < n*n; i++ {
		ball, gap := 0, " "
		if rng.Intn(5) > 0 {
			ball = 1 + rng.Intn(3)
		}
		if i%n == 0 {
			gap = "\n"
		}
		r.balls[i] = ball
		fmt.Fprint(&b, gap, ball)
	}
	fmt.Fprintf(&b, "\n%d\n", k)
	for ; k > 0; k-- {
		ball, at := 1+rng.Intn(3), pick(false)
		r.land(ball, at)
		from, to := pick(true), pick(false)
		r.move(from, to)
		fmt.Fprintln(&b, ball, at[0], at[1], from[0], from[1], to[0], to[1])
	}
	return b.String(), r.score
}

// playUnchecked is a contest solution: the same board, with no input checks.
func playUnchecked(next func() int) int {
	b := newBoard(next())
	for y := 1; y <= b.size; y++ {
		for x := 1; x <= b.size; x++ {
			*b.at(cell{x, y}) = color(next())
		}
	}
	for k := next(); k > 0; k-- {
		appeared := b.land(color(next()), cell{next(), next()})
		b.collect(appeared)
		moved := b.move(cell{next(), next()}, cell{next(), next()})
		b.collect(moved)
	}
	return b.score
}
