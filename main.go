// Lines solves "Lines - Revisited", a problem by Ibrahim Mesecan. The board
// comes first and holds the rules, except for the order of a turn. The command
// follows, with that order in playTurn and the input format in its usage text.
// Last is the reader, which turns text into numbers.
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
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	empty         = 0
	minRun        = 5
	pointsPerBall = 2
)

type color = byte            // a ball, 1 to 9, or empty
type cell struct{ x, y int } // column x of row y, from (1,1) at the top left

// axes are the ways a run can lie, each as the step from a cell to the next.
var axes = []cell{{1, 0}, {0, 1}}

// A board holds the balls and the score.
type board struct {
	size, score int
	balls       []color // row by row, inside an empty border that ends every run
	scratch     []cell  // reused, so that a gain allocates nothing
}

// A landing is what happened when a ball was sent to a cell. An empty ball does
// not imply noBall: with the README's edit 3, a blocked move lands nothing too.
type landing struct {
	at       cell
	ball     color // empty if nothing landed
	replaced bool  // Another ball was on the cell.
	noBall   bool  // The move began on an empty cell.
}

// A gain is what a landing earned.
type gain struct {
	points   int
	vanished []cell // good until the next gain
}

// land puts ball on c.
func (b *board) land(ball color, c cell) landing {
	replaced := *b.at(c) != empty
	*b.at(c) = ball
	return landing{at: c, ball: ball, replaced: replaced}
}

// move lifts the ball on from, if there is one, and lands it on to.
func (b *board) move(from, to cell) landing {
	ball := *b.at(from)
	if ball == empty {
		return landing{at: to, noBall: true}
	}
	*b.at(from) = empty
	return b.land(ball, to)
}

// collect removes and scores the long runs through the cell where a ball landed.
func (b *board) collect(landed landing) (gained gain) {
	if landed.ball == empty {
		return gained
	}
	gained.vanished = b.runs(landed.at)
	for _, c := range gained.vanished {
		if *b.at(c) == empty { // Where two runs cross, the shared ball counts once.
			continue
		}
		*b.at(c) = empty
		gained.points += pointsPerBall
	}
	b.score += gained.points
	return gained
}

// runs lists, in scratch, the cells of each long run through c. An empty cell has none.
func (b *board) runs(c cell) []cell {
	cells := b.scratch
	for _, axis := range axes {
		before := b.reach(c, -b.index(axis))
		after := b.reach(c, b.index(axis))
		if before+1+after >= minRun {
			for i := -before; i <= after; i++ {
				cells = append(cells, cell{c.x + i*axis.x, c.y + i*axis.y})
			}
		}
	}
	return cells
}

// reach counts the balls of c's color that follow it, step indexes apart.
// It tests for an empty c because, with the README's edit 2, a landed ball can
// be gone before its cell is checked.
func (b *board) reach(c cell, step int) (count int) {
	ball := *b.at(c)
	for i := b.index(c) + step; ball != empty && b.balls[i] == ball; i += step {
		count++
	}
	return count
}

func (b *board) index(c cell) int  { return c.y*(b.size+2) + c.x }
func (b *board) at(c cell) *color  { return &b.balls[b.index(c)] }
func (b *board) row(y int) []color { return b.balls[b.index(cell{1, y}):][:b.size] }

func newBoard(n int) board {
	return board{
		size:    n,
		balls:   make([]color, (n+2)*(n+2)),
		scratch: make([]cell, 0, len(axes)*n),
	}
}

const usage = `usage: cat game.txt | lines [-trace]

Reads a game of Lines from standard input and prints its score. A game is n,
an n x n grid of colors (0 is empty), k, and k records of a new ball and a
move: color x y fromX fromY toX toY. For example, this scores 10:

  echo 5  1 1 1 1 0  0 0 0 0 0  0 0 0 0 0  0 0 0 0 0  0 0 0 0 0  1  1 5 5 5 5 5 1 | lines

  -trace  tell each turn on standard error
`

const (
	maxSize  = 1000    // The judge stops at 25.
	maxTurns = 1000000 // The judge stops at 30.
	maxDrawn = 50      // Nobody can read a picture of a larger board.
)

var patience = time.Second / 10 // for the rest of a refused input; tests change it

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole command. It returns the exit status. To print a score it
// makes no kind of system call that a plain fmt.Scan solution does not: judges
// kill unknown calls.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("lines", flag.ContinueOnError)
	flags.SetOutput(ioutil.Discard) // Its messages echo arguments unescaped.
	trace := flags.Bool("trace", false, "")
	err := flags.Parse(args)
	if err == flag.ErrHelp {
		fmt.Fprint(stderr, usage)
		return 0
	}
	if err != nil || flags.NArg() > 0 {
		given := quote(strings.Join(args, " "))
		fmt.Fprintf(stderr, "lines: bad arguments %s; pipe the file in\n%s", given, usage)
		return 2
	}

	in := newReader(stdin)
	g := game{in: in, layout: layout{in: in}, log: stderr, trace: *trace}
	if err := g.play(); err != nil {
		g.hint()
		fmt.Fprintln(stderr, "lines:", err)
		drain(in)
		return 1
	}
	if _, err := fmt.Fprintln(stdout, g.board.score); err != nil {
		fmt.Fprintln(stderr, "lines:", err)
		return 1
	}
	return 0
}

// drain drops the rest of a refused paste, which would otherwise run in the
// shell. It gives up on input that stays open.
func drain(in *reader) {
	done := make(chan struct{})
	go func() {
		in.dropRest()
		close(done)
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}

// A game takes numbers from a reader, plays them on a board, and reports.
type game struct {
	in     *reader
	layout layout
	board  board
	log    io.Writer // standard error
	trace  bool
	hinted bool
	turn   int
}

// play follows the statement, and stops at the first error.
func (g *game) play() error {
	n, err := g.readCount("n", "board size n", 5, maxSize)
	if err != nil {
		return err
	}
	g.board = newBoard(n)
	if err := g.readGrid(); err != nil {
		return err
	}
	if g.trace && n > maxDrawn {
		fmt.Fprintln(g.log, "the board is too large to draw: n is over", maxDrawn)
	}
	g.draw("the board as read:\n", nil)

	k, err := g.readCount("k", "record count k", 1, maxTurns)
	if err != nil {
		return err
	}
	kLine := g.in.line
	for g.turn = 1; g.turn <= k; g.turn++ {
		if g.in.atEnd() {
			return tooFewRecords(kLine, k, g.turn-1)
		}
		if err := g.playTurn(); err != nil {
			return err
		}
	}
	g.draw("the board as left:\n", nil)
	g.warnOfLeftovers()
	return nil
}

// playTurn reads a record and plays it, even an impossible one, because a
// refusal always fails on a judge.
func (g *game) playTurn() error {
	g.layout.begin("a record of 7")
	ball := color(g.in.number("color of the new ball", 1, 9))
	at := g.readCell("x of the new ball", "y of the new ball")
	from := g.readCell("x of the move's start", "y of the move's start")
	to := g.readCell("x of the move's end", "y of the move's end")
	g.layout.end()
	if g.in.err != nil {
		return g.in.err
	}

	appeared := g.board.land(ball, at)
	gained := g.board.collect(appeared)
	g.reportNewBall(appeared, gained)
	moved := g.board.move(from, to)
	gained = g.board.collect(moved)
	g.reportMove(from, moved, gained)
	return nil
}

// readCount reads n or k.
func (g *game) readCount(part, field string, min, max int) (int, error) {
	g.layout.begin(part)
	count := g.in.number(field, min, max)
	g.layout.end()
	return count, g.in.err
}

// readGrid fills the board. Runs in the grid score nothing yet.
func (g *game) readGrid() error {
	n := g.board.size
	nLine := g.in.line
	row := fmt.Sprint("a row of ", n)
	for y := 1; y <= n; y++ {
		field := func(i int) string { return "cell " + cell{i + 1, y}.String() }
		g.layout.begin(row)
		g.in.digits(g.board.row(y), field)
		g.layout.end()
		if g.in.err != nil {
			return g.in.err
		}
	}
	// If the grid has its n lines but they are uneven, a short row and a long
	// one cancel. That shifts the balls and may raise no other alarm.
	slipInGrid := g.layout.slip.line > nLine
	if slipInGrid && g.layout.lines == int64(1+n) {
		g.hint()
	}
	return nil
}

func (g *game) readCell(xField, yField string) cell {
	x := g.in.number(xField, 1, g.board.size)
	y := g.in.number(yField, 1, g.board.size)
	return cell{x, y}
}

func tooFewRecords(kLine int64, k, found int) error {
	if found == 1 {
		return fmt.Errorf("line %d: k is %d but there is 1 record", kLine, k)
	}
	return fmt.Errorf("line %d: k is %d but there are %d records", kLine, k, found)
}

func (g *game) reportNewBall(landed landing, gained gain) {
	if g.trace {
		g.tell(landed, "appears at", gained)
	}
	if landed.replaced {
		g.warn("the new ball replaces the ball at " + landed.at.String())
	}
}

func (g *game) reportMove(from cell, landed landing, gained gain) {
	if g.trace {
		g.tell(landed, fmt.Sprintf("moves from %v to", from), gained)
	}
	if landed.noBall {
		g.warn("no ball to move at " + from.String())
	}
	if landed.replaced {
		g.warn("the moved ball replaces the ball at " + landed.at.String())
	}
}

// warnOfLeftovers warns if a word arrived along with record k, as k may be
// miscounted. It waits for none: a pipe or a terminal may stay open.
func (g *game) warnOfLeftovers() {
	g.in.stop()
	// This sets the warning's line and notes a long last record. The part needs
	// no end, and its name is never printed.
	g.layout.begin("the rest")
	if g.in.more() {
		g.warn("ignoring input after record k, starting with " + quote(string(g.in.word())))
	}
}

// warn tells of something odd in the part last begun.
func (g *game) warn(message string) {
	g.hint()
	fmt.Fprintf(g.log, "lines: line %d: warning: %s\n", g.layout.line, message)
}

// hint names the first slip in the layout, once: it may be the cause of the
// message that follows. A game on one line has no layout to slip from.
func (g *game) hint() {
	s := g.layout.slip
	if g.hinted || s == noSlip || g.layout.lines == 1 {
		return
	}
	fmt.Fprintf(g.log, "lines: line %d: warning: %s numbers for %s\n", s.line, s.amount, s.part)
	g.hinted = true
}

// tell traces one landing and, if it scored, draws the board.
func (g *game) tell(landed landing, action string, gained gain) {
	ball := fmt.Sprint(landed.ball)
	if landed.ball == empty {
		ball = "nothing"
	}
	event := fmt.Sprintf("turn %d: %s %s %v", g.turn, ball, action, landed.at)
	if gained.points == 0 {
		fmt.Fprintln(g.log, event)
		return
	}
	fmt.Fprintf(g.log, "%s: +%d, total %d\n", event, gained.points, g.board.score)
	g.draw("", gained.vanished)
}

// draw adds a picture of the board to the trace, if there is a trace.
func (g *game) draw(heading string, vanished []cell) {
	if g.trace && g.board.size <= maxDrawn {
		fmt.Fprintf(g.log, "%s%s\n", heading, picture(&g.board, vanished))
	}
}

// picture shows b with its coordinates, and a star on each vanished cell.
func picture(b *board, vanished []cell) string {
	starred := map[cell]bool{}
	for _, c := range vanished {
		starred[c] = true
	}
	width := len(fmt.Sprint(b.size)) + 1 // of a column, with its gap
	var text strings.Builder
	text.WriteString(strings.Repeat(" ", width))
	for x := 1; x <= b.size; x++ {
		fmt.Fprintf(&text, "%*d", width, x)
	}
	for y := 1; y <= b.size; y++ {
		fmt.Fprintf(&text, "\n%-*d", width, y)
		for x := 1; x <= b.size; x++ {
			symbol := ".123456789"[*b.at(cell{x, y})]
			if starred[cell{x, y}] {
				symbol = '*'
			}
			fmt.Fprintf(&text, "%*c", width, symbol)
		}
	}
	return text.String()
}

func (c cell) String() string { return fmt.Sprintf("(%d,%d)", c.x, c.y) }

// A layout watches for the first slip from the statement's layout, in which
// each part of the input (n, a row, k, a record) has a line to itself.
type layout struct {
	in    *reader
	part  string // the last part begun
	line  int64  // where it began
	lines int64  // how many lines the ended parts take up
	slip  slip
}

// A slip is a line with the wrong amount of numbers for its part.
type slip struct {
	line   int64
	amount string // "too few" or "too many"
	part   string
}

var noSlip slip

// begin starts a part at the next word. If that word is on the line of the
// part before, that part is long.
func (l *layout) begin(part string) {
	if l.in.more() && l.in.line == l.line {
		l.note("too many")
	}
	l.part = part
	l.line = l.in.line
}

// end finishes the part. If it ran on to a later line, it is short.
func (l *layout) end() {
	if l.in.line > l.line {
		l.note("too few")
	}
	l.lines = l.in.lines
}

func (l *layout) note(amount string) {
	if l.slip == noSlip {
		l.slip = slip{l.line, amount, l.part}
	}
}

const (
	maxWord    = 100      // bytes; this is what stops an endless word
	maxPrefix  = 99999999 // With one more digit, it still fits in 32 bits.
	notANumber = -1
)

// A reader reads numbers, and its first error sticks. It asks for more input
// only to find or finish a word. It parses in place: with ScanWords and Atoi
// a large game takes twice as long.
type reader struct {
	source *bufio.Reader
	text   []byte // what has arrived and is unread: the tail of source's buffer
	end    error  // why no more will arrive: io.EOF or a failed read
	line   int64  // the line of the last word reached
	lines  int64  // how many lines up to there are not blank
	err    error
}

func newReader(r io.Reader) *reader {
	return &reader{source: bufio.NewReaderSize(r, 64<<10), line: 1}
}

// number reads the named field. After an error it returns 0.
func (r *reader) number(field string, min, max int) int {
	value, rest := r.peek()
	if value < min || value > max {
		r.refuse(field, min, max)
		return 0
	}
	r.text = rest
	return value
}

// digits fills row with numbers from 0 to 9. Only an error asks for a field name.
func (r *reader) digits(row []byte, field func(i int) string) {
	// Shortcut: the usual row is single digits, one blank apart.
	i, text := 0, r.text
	for ; i < len(row) && len(text) >= 2 && isDigit(text[0]) && isBlank(text[1]); i++ {
		row[i] = text[0] - '0'
		text = text[2:]
	}
	r.text = text

	for ; i < len(row); i++ {
		value, rest := r.peek()
		if value < 0 || value > 9 {
			r.refuse(field(i), 0, 9)
			return
		}
		row[i] = byte(value)
		r.text = rest
	}
}

// peek returns the value of the next word, or notANumber, and the text to go on
// with if the caller takes it. It is peekWord with two shortcuts for a number
// that has arrived along with the separator that ends it.
func (r *reader) peek() (value int, rest []byte) {
	if len(r.text) == 0 || !isDigit(r.text[0]) {
		r.more()
	}
	value, size := leadingNumber(r.text)
	rest = r.text[size:]
	if len(rest) > 0 && isBlank(rest[0]) {
		return value, rest[1:] // Dropping the blank spares the next peek a call of more.
	}
	next, _ := utf8.DecodeRune(rest)
	if isSeparator(next) {
		return value, rest // The separator may end a line, which more must count.
	}
	return r.peekWord()
}

// peekWord waits for the whole of the next word, which may be cut by a read.
func (r *reader) peekWord() (value int, rest []byte) {
	word := r.word()
	value, size := leadingNumber(word)
	if size == 0 || size < len(word) || r.failed() {
		return notANumber, nil
	}
	return value, r.text[size:]
}

// leadingNumber parses the digits at the start of text. It stops short in a
// number that is too long or too large.
func leadingNumber(text []byte) (value, size int) {
	for size < len(text) && isDigit(text[size]) && size < maxWord && value <= maxPrefix {
		value = value*10 + int(text[size]-'0')
		size++
	}
	return value, size
}

// refuse ends the reading with an error: the next word is not that field. The
// error sticks because text is emptied here and more does not refill it.
func (r *reader) refuse(field string, min, max int) {
	if r.err != nil {
		return
	}
	word := r.word()
	found := quote(string(word))
	switch {
	case r.failed():
		found = fmt.Sprintf("unreadable (%v)", r.end)
	case len(word) == 0:
		found = "missing at the end of the input"
	case len(word) > maxWord:
		found += fmt.Sprintf(" (over %d bytes)", maxWord)
	}
	r.err = fmt.Errorf("line %d: %s is %s, want %d to %d", r.line, field, found, min, max)
	r.text = nil
}

// word returns the next word, if any, and leaves it unread. It waits for the
// word to end, but gives up on one that is too long.
func (r *reader) word() []byte {
	for r.more() {
		size := bytes.IndexFunc(r.text, isSeparator)
		if size >= 0 {
			return r.text[:size]
		}
		// UTFMax leaves room for a separator that has only partly arrived.
		if len(r.text) >= maxWord+utf8.UTFMax || !r.fill() {
			return r.text
		}
	}
	return nil
}

// more skips separators, counting lines, and reports whether a word follows.
// After an error it reads nothing and finds none, so no later number succeeds.
func (r *reader) more() bool {
	line, afterCR := r.line, false
	for r.err == nil {
		if !utf8.FullRune(r.text) && r.fill() {
			continue
		}
		if len(r.text) == 0 {
			break
		}
		c, size := utf8.DecodeRune(r.text)
		if !isSeparator(c) {
			if line > r.line || r.lines == 0 {
				r.line = line
				r.lines++
			}
			return true
		}
		if c == '\r' || c == '\n' && !afterCR {
			line++
		}
		afterCR = c == '\r'
		r.text = r.text[size:]
	}
	return false
}

// fill waits for more text, and reports whether any came.
func (r *reader) fill() bool {
	if r.end != nil {
		return false
	}
	unread := len(r.text)
	r.source.Discard(r.source.Buffered() - unread)
	_, r.end = r.source.Peek(unread + 1)
	r.text, _ = r.source.Peek(r.source.Buffered())
	return r.end == nil
}

func (r *reader) failed() bool { return r.end != nil && r.end != io.EOF }
func (r *reader) atEnd() bool  { return !r.more() && r.end == io.EOF }

// stop ends the input with what has arrived.
func (r *reader) stop() {
	r.end = io.EOF
	if r.more() && !utf8.FullRune(r.text) {
		r.text = nil // Half a character is no word: it may begin a separator.
	}
}

// dropRest reads the input to its end, if that is still to come.
func (r *reader) dropRest() {
	if r.end == nil {
		io.Copy(ioutil.Discard, r.source)
	}
}

// isSeparator reports whether c stands between words. Category Cf is the
// invisible characters, such as the byte-order mark, and 0x1a is Ctrl-Z.
func isSeparator(c rune) bool {
	if '0' <= c && c <= '9' { // Shortcut: a digit needs no search of the tables.
		return false
	}
	return c == ',' || c == ';' || c == 0x1a || unicode.IsSpace(c) || unicode.Is(unicode.Cf, c)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isBlank(c byte) bool { return c == ' ' || c == ',' || c == ';' || c == '\t' } // the usual separators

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
