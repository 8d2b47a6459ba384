// The page loads D3 before its own script. Debian has no type declarations for it.
declare const d3: any;
