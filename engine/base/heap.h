// Settings of the C library's heap that spare a short run most of its page faults.
#pragma once

// For a program's main function, before it starts a thread.
void heap_tune(void);

// Asks for huge pages in what the heap has gained. Does nothing unless the heap was tuned.
void heap_note_growth(void);
