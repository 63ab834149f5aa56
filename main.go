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
//
// The file has three parts, in this order: the command (run and game), the
// board, which knows only the rules, and the reader, which knows only numbers.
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
		g.log.Flush() // The log goes first. If this fails, so does the Flush below.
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
	k, err := g.in.number("record count k", 1, maxTurns)
	if err != nil {
		return err
	}
	var rec record
	for turn := 1; turn <= k; turn++ {
		if err := g.readRecord(&rec); err != nil {
			return err
		}
		g.playRecord(turn, &rec)
	}
	return nil
}

// readBoard reads n and the grid. Runs in it score nothing yet.
func (g *game) readBoard() error {
	n, err := g.in.number("board size n", minSize, maxSize)
	if err != nil {
		return err
	}
	g.board = newBoard(n)
	row := make([]int, n)
	for y := 1; y <= n; y++ {
		if i := g.in.scan(row, empty, maxColor); i < n {
			return g.in.fault("cell "+cell{i + 1, y}.String(), empty, maxColor)
		}
		for i, ball := range row {
			*g.board.at(cell{i + 1, y}) = color(ball)
		}
	}
	return nil
}

var coordinateNames = [...]string{
	"x of the new ball", "y of the new ball",
	"x of the move's start", "y of the move's start",
	"x of the move's end", "y of the move's end",
}

// readRecord reads the next record into rec.
func (g *game) readRecord(rec *record) error {
	ball, err := g.in.number("color of the new ball", 1, maxColor)
	if err != nil {
		return err
	}
	rec.line, rec.ball = g.in.line, color(ball)
	var v [len(coordinateNames)]int
	if i := g.in.scan(v[:], 1, g.board.size); i < len(v) {
		return g.in.fault(coordinateNames[i], 1, g.board.size)
	}
	rec.at, rec.from, rec.to = cell{v[0], v[1]}, cell{v[2], v[3]}, cell{v[4], v[5]}
	return nil
}

// playRecord plays one turn. An impossible record is played too, with a
// warning, because a refusal always fails on a judge.
func (g *game) playRecord(turn int, rec *record) {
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

// checkEnd warns if the input goes on after record k: k may be miscounted.
func (g *game) checkEnd() error {
	word, err := g.in.word()
	if word != "" {
		g.warn(g.in.line, "ignoring input after record k, starting with "+quote(word))
	}
	return err
}

func (g *game) warn(line int64, message string) {
	fmt.Fprintf(g.log, "lines: line %d: warning: %s\n", line, message)
}

func (c cell) String() string { return fmt.Sprintf("(%d,%d)", c.x, c.y) }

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
	rows := make([][]byte, b.size+1)     // Row 0 holds the x labels.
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

// A board holds the balls and the score. A border of empty cells surrounds
// the grid, so every run ends without a test for the edge.
type board struct {
	size    int
	stride  int     // size, plus the border on both sides
	balls   []color // row by row
	score   int
	scratch []cell // room for the cells that one landing can clear
}

// A landing is what happened when a ball came down.
type landing struct {
	ball     color  // empty if there was no ball to move
	replaced bool   // another ball was there
	vanished []cell // valid until the next landing
}

func points(vanished []cell) int { return pointsPerBall * len(vanished) }

func newBoard(n int) *board {
	stride := n + 2
	return &board{size: n, stride: stride, balls: make([]color, stride*stride), scratch: make([]cell, 0, 2*n)}
}

func (b *board) index(c cell) int { return c.y*b.stride + c.x }

func (b *board) at(c cell) *color { return &b.balls[b.index(c)] }

// move lifts the ball on from, if there is one, and lands it on to.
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
	here, vanished := b.index(c), b.scratch
	replaced := b.balls[here] != empty
	b.balls[here] = ball
	for _, step := range [...]int{1, b.stride} { // The row, then the column.
		first, last := here, here
		for b.balls[first-step] == ball {
			first -= step
		}
		for b.balls[last+step] == ball {
			last += step
		}
		if last-first < (minRun-1)*step {
			continue
		}
		for i := first; i <= last; i += step {
			if b.balls[i] != empty { // Where two runs cross, count the ball once.
				b.balls[i] = empty
				vanished = append(vanished, cell{i % b.stride, i / b.stride})
			}
		}
	}
	b.score += points(vanished)
	return landing{ball, replaced, vanished}
}

const (
	maxWord   = 100       // bytes; this is what stops an endless word
	notNumber = 100000000 // above every range, yet ten times it fits 32 bits
)

// A reader splits text into words and reads them as numbers.
type reader struct {
	chunks  *bufio.Scanner
	text    []byte // the current chunk
	pos     int    // how much of text has been read
	refused string // the word that stopped scan; "" if the input ran out
	line    int64  // the line of the last word
	breaks  int64  // line breaks so far
	afterCR bool   // so that CRLF is one break
}

func newReader(r io.Reader) *reader {
	chunks := bufio.NewScanner(r)
	chunks.Buffer(make([]byte, 16<<10), 0)
	chunks.Split(wholeWords)
	return &reader{chunks: chunks, line: 1}
}

// wholeWords is a bufio.SplitFunc whose chunks end in a separator, so that
// scan never has to wait for the rest of a word.
func wholeWords(data []byte, atEOF bool) (int, []byte, error) {
	if chunk := bytes.TrimRightFunc(data, inWord); len(chunk) > 0 {
		return len(chunk), chunk, nil
	}
	// One word is left. End it if no more will come, or if it is too long even
	// were its last bytes the start of a separator.
	if atEOF && len(data) > 0 || len(data) >= maxWord+utf8.UTFMax {
		return len(data), []byte(string(data) + " "), nil
	}
	return 0, nil, nil
}

// inWord reports whether c is anything but a separator.
func inWord(c rune) bool {
	switch c {
	case ' ', '\t', '\n', '\v', '\f', '\r', ',', ';',
		'\u00a0', '\u2007', '\u202f', '\u3000', // non-breaking and full-width spaces
		'\ufeff', '\x1a': // a byte-order mark and Ctrl-Z
		return false
	}
	return true
}

// scan fills dst with numbers from min to max, and returns how many it read.
// If that is fewer than len(dst), fault says why. Reading is most of the
// work, so scan takes many numbers a call and works in place on the buffer.
func (r *reader) scan(dst []int, min, max int) int {
	for n := 0; ; {
		text, start, value := r.text, r.pos, 0
		for i := start; i < len(text); {
			if digit := text[i] - '0'; digit <= 9 && value < notNumber {
				value = value*10 + int(digit)
				i++
				continue
			}
			c, size := rune(text[i]), 1
			if c >= utf8.RuneSelf {
				c, size = utf8.DecodeRune(text[i:])
			}
			if c != ' ' && inWord(c) { // Most separators are spaces: ask that first.
				value = notNumber
				i += size
				continue
			}
			if start < i { // This separator ends a word.
				r.pos, r.line, r.afterCR = i, r.breaks+1, false
				if value < min || value > max || i-start > maxWord {
					r.refused = string(text[start:i])
					return n
				}
				dst[n] = value
				if n++; n == len(dst) {
					return n
				}
			}
			if c == '\r' || c == '\n' && !r.afterCR {
				r.breaks++
			}
			r.afterCR = c == '\r'
			i += size
			start, value = i, 0
		}
		// A failed read may have cut a number short, so its chunk is dropped.
		if !r.chunks.Scan() || r.chunks.Err() != nil {
			return n
		}
		r.text, r.pos = r.chunks.Bytes(), 0
	}
}

// number reads the named field, a number from min to max.
func (r *reader) number(field string, min, max int) (int, error) {
	var v [1]int
	if r.scan(v[:], min, max) == 0 {
		return 0, r.fault(field, min, max)
	}
	return v[0], nil
}

// word reads any word. It returns "" at the end of the input.
func (r *reader) word() (string, error) {
	r.scan(nil, 1, 0) // No number is in this range.
	return r.refused, r.chunks.Err()
}

// fault explains why scan stopped at the named field.
func (r *reader) fault(field string, min, max int) error {
	if err := r.chunks.Err(); err != nil {
		return fmt.Errorf("line %d: %s cannot be read: %v", r.line, field, err)
	}
	found := quote(r.refused)
	if r.refused == "" {
		found = "missing at the end of the input"
	} else if len(r.refused) > maxWord {
		found += fmt.Sprintf(" (over %d bytes)", maxWord)
	}
	return fmt.Errorf("line %d: %s is %s, want %d to %d", r.line, field, found, min, max)
}

// quote returns the start of s, escaped so that it is safe to print. A NUL
// counts against UTF-8, as it is how UTF-16 looks without a byte-order mark.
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
