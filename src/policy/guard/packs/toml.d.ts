declare module "*.toml" {
  const file: { guard: { rules: import("../../../config/guard.ts").WrittenRule[] } };
  export default file;
}
