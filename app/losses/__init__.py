"""The coach's explanation of a loss. It lies below `games`, since a failed puzzle shows one."""
