-- Under road's first rules a wall cost almost nothing, so their laps move to boards of their own.
UPDATE records SET board = board || ' (rules 1)' WHERE game = 'road';
