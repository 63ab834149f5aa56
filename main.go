// Lines solves "Lines - Revisited", a problem by Ibrahim Mesecan.
//
// Usage:
//
//	lines [-trace] < game.txt
//
// A game is n, an n x n grid of colors (0 is an empty cell), k, and k records
// "color x y fromX fromY toX toY": a new ball appears, then a ball moves.
// Cell (1,1) is the top left and x is the column. When a ball lands in a row
// or column run of five or more of its color, the run vanishes for two points
// a ball. Lines prints the total, and -trace tells on standard error how the
// points were won.
package main

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"io/ioutil"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
)

const usage = `usage: lines [-trace] < game.txt

Reads a game of Lines from standard input and prints its score. A game is n,
an n x n grid of colors (0 is empty), k, and k records of a new ball and a
move: color x y fromX fromY toX toY. For example, this scores 10:

  echo 5  1 1 1 1 0  0 0 0 0 0  0 0 0 0 0  0 0 0 0 0  0 0 0 0 0  1  1 5 5 5 5 5 1 | lines

  -trace  tell each turn on standard error
`

// The judge stops at n = 25 and k = 30.
const (
	minSize  = 5
	maxSize  = 1000
	maxTurns = 1000000
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole command. It returns the exit status.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("lines", flag.ContinueOnError)
	flags.SetOutput(ioutil.Discard) // It would echo arguments unescaped.
	trace := flags.Bool("trace", false, "")
	if err := flags.Parse(args); err == flag.ErrHelp {
		fmt.Fprint(stderr, usage)
		return 0
	} else if err != nil || flags.NArg() > 0 {
		fmt.Fprintf(stderr, "lines: bad arguments %s\n%s", quote(strings.Join(args, " ")), usage)
		return 2
	}
	g := game{in: newReader(stdin), log: bufio.NewWriter(stderr), trace: *trace}
	err := g.play()
	if err == nil {
		g.log.Flush() // The score comes last. A failure here recurs below.
		_, err = fmt.Fprintln(stdout, g.board.score)
	}
	if err == nil && !isTerminal(stdin) {
		err = g.checkEnd()
	}
	if err != nil {
		fmt.Fprintf(g.log, "lines: %v\n", err)
	}
	if g.log.Flush() != nil || err != nil {
		return 1
	}
	return 0
}

// isTerminal reports whether waiting for the end of r means waiting for Ctrl-D.
func isTerminal(r io.Reader) bool {
	f, ok := r.(interface{ Stat() (os.FileInfo, error) })
	if !ok {
		return false
	}
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// A game takes numbers from a reader and plays them on a board.
type game struct {
	in    *reader
	board *board
	log   *bufio.Writer // standard error
	trace bool
}

// A record is one turn: ball appears on at, then the ball on from moves to to.
type record struct {
	line         int64 // where the record starts in the input
	ball         color
	at, from, to cell
}

// play reads the grid, then plays each record as it arrives.
func (g *game) play() error {
	if err := g.readBoard(); err != nil {
		return err
	}
	k, err := g.in.number(1, maxTurns)
	if err != nil {
		return g.in.blame("record count k", err)
	}
	for turn := 1; turn <= k; turn++ {
		rec, err := g.readRecord()
		if err != nil {
			return err
		}
		g.playRecord(turn, rec)
	}
	return nil
}

func (g *game) playRecord(turn int, rec record) {
	l := g.board.land(rec.ball, rec.at)
	if g.trace {
		g.tell(turn, fmt.Sprintf("%d appears at %v", l.ball, rec.at), l.vanished)
	}
	if l.replaced {
		g.warn(rec.line, "the new ball replaces the ball at "+rec.at.String())
	}

	l = g.board.move(rec.from, rec.to)
	if g.trace {
		mover := "nothing"
		if l.ball != empty {
			mover = fmt.Sprint(l.ball)
		}
		g.tell(turn, fmt.Sprintf("%s moves from %v to %v", mover, rec.from, rec.to), l.vanished)
	}
	if l.ball == empty {
		g.warn(rec.line, "no ball to move at "+rec.from.String())
	} else if l.replaced {
		g.warn(rec.line, "the moved ball replaces the ball at "+rec.to.String())
	}
}

func (g *game) readBoard() error {
	n, err := g.in.number(minSize, maxSize)
	if err != nil {
		return g.in.blame("board size n", err)
	}
	g.board = newBoard(n)
	for y := 1; y <= n; y++ {
		for x := 1; x <= n; x++ {
			ball, err := g.in.number(empty, maxColor)
			if err != nil {
				return g.in.blame("cell "+cell{x, y}.String(), err)
			}
			*g.board.at(cell{x, y}) = color(ball)
		}
	}
	return nil
}

var coordinateNames = [...]string{
	"x of the new ball", "y of the new ball",
	"x of the move's start", "y of the move's start",
	"x of the move's end", "y of the move's end",
}

func (g *game) readRecord() (record, error) {
	ball, err := g.in.number(1, maxColor)
	if err != nil {
		return record{}, g.in.blame("color of the new ball", err)
	}
	line := g.in.line
	var v [len(coordinateNames)]int
	for i := range v {
		if v[i], err = g.in.number(1, g.board.size); err != nil {
			return record{}, g.in.blame(coordinateNames[i], err)
		}
	}
	return record{line, color(ball), cell{v[0], v[1]}, cell{v[2], v[3]}, cell{v[4], v[5]}}, nil
}

// checkEnd warns if the input goes on after record k: k may be miscounted.
func (g *game) checkEnd() error {
	if g.in.next(); len(g.in.word) > 0 {
		g.warn(g.in.line, "ignoring input after record k, starting with "+quote(string(g.in.word)))
	}
	return g.in.chunks.Err()
}

func (g *game) warn(line int64, message string) {
	fmt.Fprintf(g.log, "lines: line %d: warning: %s\n", line, message)
}

// tell traces one event and, if it scored, draws the board.
func (g *game) tell(turn int, event string, vanished []cell) {
	if len(vanished) == 0 {
		fmt.Fprintf(g.log, "turn %d: %s\n", turn, event)
		return
	}
	fmt.Fprintf(g.log, "turn %d: %s: +%d, total %d\n", turn, event, points(vanished), g.board.score)
	draw(g.log, g.board, vanished)
}

// draw writes b with its coordinates, and a star on each vanished cell.
func draw(w io.Writer, b *board, vanished []cell) {
	width := len(fmt.Sprint(b.size)) + 1 // of a column, with its gap
	rows := make([][]byte, b.size+1)
	for y := 1; y <= b.size; y++ {
		rows[0] = append(rows[0], fmt.Sprintf("%*d", width, y)...)
		rows[y] = bytes.Repeat([]byte(" "), b.size*width)
		for x := 1; x <= b.size; x++ {
			rows[y][x*width-1] = ".123456789"[*b.at(cell{x, y})]
		}
	}
	for _, c := range vanished {
		rows[c.y][c.x*width-1] = '*'
	}
	fmt.Fprintf(w, "%*s%s\n", width, "", rows[0])
	for y := 1; y <= b.size; y++ {
		fmt.Fprintf(w, "%-*d%s\n", width, y, rows[y])
	}
}

// A color is a ball, 1 to maxColor, or empty.
type color uint8

const (
	empty         = 0
	maxColor      = 9
	minRun        = 5
	pointsPerBall = 2
)

// A cell is column x of row y, both counted from 1.
type cell struct{ x, y int }

func (c cell) String() string { return fmt.Sprintf("(%d,%d)", c.x, c.y) }

// A board holds the balls and the score. A border of empty cells surrounds
// the grid, so every run ends without a test for the edge.
type board struct {
	size    int
	score   int
	balls   []color
	scratch []cell // reused by each landing
}

// A landing is what happened when a ball came down.
type landing struct {
	ball     color  // empty if there was no ball to move
	replaced bool   // another ball was there
	vanished []cell // valid until the next landing
}

func points(vanished []cell) int { return pointsPerBall * len(vanished) }

func newBoard(n int) *board {
	return &board{size: n, balls: make([]color, (n+2)*(n+2)), scratch: make([]cell, 0, 2*n)}
}

func (b *board) at(c cell) *color { return &b.balls[c.y*(b.size+2)+c.x] }

// move lifts the ball on from and lands it on to. If from is empty, it does
// nothing.
func (b *board) move(from, to cell) landing {
	ball := *b.at(from)
	if ball == empty {
		return landing{}
	}
	*b.at(from) = empty
	return b.land(ball, to)
}

// land puts ball on c, then removes and scores the long runs through c.
func (b *board) land(ball color, c cell) landing {
	l := landing{ball: ball, replaced: *b.at(c) != empty}
	*b.at(c) = ball
	others := b.addRun(b.scratch, c, 1, 0)
	others = b.addRun(others, c, 0, 1)
	if len(others) > 0 {
		l.vanished = append(others, c) // Once, even where two runs cross.
	}
	for _, v := range l.vanished {
		*b.at(v) = empty
	}
	b.score += points(l.vanished)
	return l
}

// addRun appends to cells the run through c along (dx,dy), without c itself.
// It appends nothing if that run is too short to vanish.
func (b *board) addRun(cells []cell, c cell, dx, dy int) []cell {
	ball, more := *b.at(c), cells
	for p := (cell{c.x - dx, c.y - dy}); *b.at(p) == ball; p = (cell{p.x - dx, p.y - dy}) {
		more = append(more, p)
	}
	for p := (cell{c.x + dx, c.y + dy}); *b.at(p) == ball; p = (cell{p.x + dx, p.y + dy}) {
		more = append(more, p)
	}
	if 1+len(more)-len(cells) < minRun {
		return cells
	}
	return more
}

const (
	maxWord   = 100       // bytes; this is what stops an endless word
	notNumber = 100000000 // above every range, yet ten times it fits 32 bits
)

// A reader splits text into words and reads them as numbers.
type reader struct {
	chunks *bufio.Scanner
	text   []byte // the unread part of the current chunk
	word   []byte // the last word read; empty at the end of the input
	line   int64  // the line of the last word
	breaks int64  // line breaks passed
	prev   rune   // the previous character, to count CRLF once
}

func newReader(r io.Reader) *reader {
	chunks := bufio.NewScanner(r)
	chunks.Buffer(make([]byte, 64<<10), 0)
	chunks.Split(wholeWords)
	return &reader{chunks: chunks, line: 1}
}

// wholeWords is a bufio.SplitFunc that cuts data after its last separator, so
// that no word spans two chunks unless it is too long anyway.
func wholeWords(data []byte, atEOF bool) (int, []byte, error) {
	n := len(bytes.TrimRightFunc(data, func(c rune) bool { return !isSeparator(c) }))
	if atEOF || len(data)-n >= maxWord+utf8.UTFMax {
		n = len(data)
	}
	if n == 0 {
		return 0, nil, nil
	}
	return n, data[:n], nil
}

// isSeparator accepts white space, commas, semicolons, a BOM and Ctrl-Z.
func isSeparator(c rune) bool {
	return unicode.IsSpace(c) || c == ',' || c == ';' || c == '\ufeff' || c == '\x1a'
}

// next reads a word and returns its value, or at least notNumber.
func (r *reader) next() int {
	r.word = r.word[:0]
	value := 0
	for {
		if len(r.text) == 0 {
			if len(r.word) > 0 || !r.chunks.Scan() || r.chunks.Err() != nil {
				return value
			}
			r.text = r.chunks.Bytes()
		}
		c, size := utf8.DecodeRune(r.text)
		if isSeparator(c) {
			if len(r.word) > 0 {
				return value
			}
			if c == '\r' || c == '\n' && r.prev != '\r' {
				r.breaks++
			}
		} else {
			r.word, r.line = append(r.word, r.text[:size]...), r.breaks+1
			if '0' <= c && c <= '9' && value < notNumber {
				value = value*10 + int(c-'0')
			} else {
				value = notNumber
			}
		}
		r.text, r.prev = r.text[size:], c
	}
}

// number reads a number from min to max. Its error is the end of a sentence,
// which blame completes.
func (r *reader) number(min, max int) (int, error) {
	value := r.next()
	if len(r.word) > 0 && len(r.word) <= maxWord && min <= value && value <= max {
		return value, nil
	}
	if err := r.chunks.Err(); err != nil {
		return 0, fmt.Errorf("cannot be read: %v", err)
	}
	found := quote(string(r.word))
	if len(r.word) == 0 {
		found = "missing at the end of the input"
	} else if len(r.word) > maxWord {
		found += fmt.Sprintf(" (over %d bytes)", maxWord)
	}
	return 0, fmt.Errorf("is %s, want %d to %d", found, min, max)
}

// blame adds the line and the field's name to an error from number.
func (r *reader) blame(field string, err error) error {
	return fmt.Errorf("line %d: %s %v", r.line, field, err)
}

// quote returns the start of s, escaped so that it is safe to print.
func quote(s string) string {
	head := fmt.Sprintf("%.20s", s)
	quoted := fmt.Sprintf("%+q", head)
	if head != s {
		quoted += "..."
	}
	if !utf8.ValidString(head) || strings.Contains(head, "\x00") {
		quoted += " (not UTF-8 text)"
	}
	return quoted
}
