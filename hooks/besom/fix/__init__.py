"""The only way that Besom changes files: plan, guard, snapshot, apply, undo."""
