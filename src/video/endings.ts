/** How recorders end their files' names. A file's contents, and not its name, decide how it is read. */
export const VIDEO_FILE = /\.(mp4|m4v|mov|mkv|webm|ts|m2ts|mts|m2t|mpg|mpeg|m2v|vob|avi|wmv|asf|dcm|dicom)$/i;
