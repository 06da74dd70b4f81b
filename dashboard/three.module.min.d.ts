// The build puts the library itself beside the page.
export * from "three";
