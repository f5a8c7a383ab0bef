/** @type {import('next').NextConfig} */
const config = {
  poweredByHeader: false,
  images: { unoptimized: true },
  serverExternalPackages: ['pg', '@prisma/adapter-pg'],
  turbopack: { root: import.meta.dirname },
  // `next dev` would otherwise write files of its own into the project.
  agentRules: false,
  devIndicators: false,
};

export default config;
