module lines

go 1.12
