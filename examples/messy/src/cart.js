export const total = (lines) => lines.reduce((sum, line) => sum + line.cents * line.count, 0);
