/** The package's version, recorded with every analysis. A test keeps it equal to package.json's. */
export const ENGINE_VERSION = "0.2.0";

/** Every version that was published. A test keeps it equal to the releases whose stores are frozen. */
export const RELEASES: readonly string[] = ["0.1.0", "0.2.0"];
