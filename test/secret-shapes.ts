// Ways in which real inventories hold a secret. Each hides the word in SECRET.
export const SECRET = 'Zq7hunter2';

export interface Shape {
  /** Lines of `host_vars/w2.yml`. */
  yaml?: string;
  /** What follows the host's name in an INI file. */
  ini?: string;
  /** Nothing says that it is a secret, so only a viewer is spared it. */
  isNameless?: true;
}

const S = SECRET;

export const SHAPES: Record<string, Shape> = {
  'a password': { yaml: `ansible_password: ${S}`, ini: `ansible_password=${S}` },
  'a password with spaces': { ini: `ansible_become_pass="two words ${S}"` },
  'a password that Ansible cuts at #': { ini: `ansible_password=ab#${S}` },
  'a value that starts with $': { yaml: `db_password: $${S.toUpperCase().replace(/\d/g, '')}` },
  'a value that starts with $(': { yaml: `db_password: $(${S}`, ini: `db_password=$(${S}` },
  rootpw: { yaml: `rootpw: ${S}`, ini: `rootpw=${S}` },
  ldap_bindpw: { yaml: `ldap_bindpw: ${S}` },
  'a proxy': { yaml: `http_proxy: http://ops:${S}@proxy.example.com:3128` },
  'a proxy with @ in the password': {
    yaml: `http_proxy: http://ops:a@${S}@proxy.example.com:3128`,
  },
  'a proxy with / in the password': { yaml: `https_proxy: http://ops:a/${S}@proxy.example.com` },
  'a password that starts like a port': { yaml: `https_proxy: http://ops:12/${S}@proxy` },
  'a proxy with @ in the user': { ini: `http_proxy=http://ops@example.com:${S}@proxy:3128` },
  'a proxy with / in the user': { yaml: `http_proxy: http://CORP/ops:${S}@proxy:3128` },
  'a proxy with a space in the password': { yaml: `http_proxy: "http://ops:${S} b@proxy:3128"` },
  'a proxy with no scheme': {
    yaml: `http_proxy: ops:${S}@proxy`,
    ini: `https_proxy=ops:${S}@proxy`,
  },
  'a proxy with no scheme and two @': { yaml: `http_proxy: ops@corp:${S}@b@proxy:3128` },
  'a mirror with no scheme': { yaml: `registry_host: ops:${S}@mirror.example.com` },
  'a mirror with @ and /': { yaml: `files_repo: https://ops:a@b/${S}@mirror.example.com/files` },
  'a token as the user': { yaml: `files_repo: https://${S}@mirror.example.com/files` },
  'a token in a query': { yaml: `files_repo: https://mirror.example.com/files?token=${S}` },
  'a reference': { yaml: `ansible_password: "{{ site_word }}"\nsite_word: ${S}` },
  'a chain of references': { yaml: `a_token: "{{ b | trim }}"\nb: "{{ c.d }}"\nc: { d: ${S} }` },
  'a reference to a known variable': { yaml: `a_token: "{{ dns_domain }}"\ndns_domain: ${S}` },
  'a reference in a URL': { yaml: `http_proxy: "http://ops:{{ word }}@proxy:3128"\nword: ${S}` },
  'a reference from a known variable': { yaml: `cluster_name: "x{{ pw | upper }}"\npw: ${S}` },
  'a default': { yaml: `a_token: "{{ b | default('${S}') }}"\ncluster_name: ${S}` },
  'a default in a URL': { yaml: `files_repo: "https://ops:{{ b | default('${S}') }}@mirror"` },
  'an alias': { yaml: `cluster_name: &word ${S}\nansible_password: *word` },
  'an anchor': { yaml: `ansible_password: &word ${S}\nnode_labels: { a: *word }` },
  'a merged mapping': { yaml: `base: &base { word: ${S} }\nlogin_secret: { <<: *base }` },
  'BGP peers': { yaml: `kube_vip_bgppeers:\n  - 192.0.2.1:65000:${S}:false` },
  'a registry login': {
    yaml: `containerd_registry_auth:\n- registry: a.example.com\n  password: ${S}`,
  },
  'a block': { yaml: `ssh_key: |\n  one\n  ${S}` },
  'unsafe text': { yaml: `ansible_password: !unsafe "{{${S}"` },
  'a broken template': { yaml: `ansible_password: "a{{ ${S} }}"` },
  'an environment': { yaml: `cilium_agent_extra_env_vars:\n- name: DB_PASSWORD\n  value: ${S}` },
  'a flag': { yaml: `kubelet_custom_flags: ["--token=${S}"]` },
  sshpass: { ini: `ansible_ssh_common_args="-o ProxyCommand='sshpass -p ${S} ssh -W %h:%p b'"` },
  'a duplicate key': { yaml: `word: ${S}\nword: ""`, isNameless: true },
  'an unknown name': { yaml: `snmp_community: ${S}`, ini: `ipmi=${S}`, isNameless: true },
  'an unknown list': { yaml: `users:\n- [ops, "${S}"]\n- >-\n  a\n  ${S}`, isNameless: true },
  'an unknown name in a comment': { yaml: `# word: ${S}`, ini: `# ipmi=${S}`, isNameless: true },
  "a chart's values": { yaml: `cilium_extra_values: { a: { b: ${S} } }`, isNameless: true },
  "a mirror's header": {
    yaml: `containerd_registries_mirrors:\n- mirrors:\n  - header: { X-Art: ${S} }`,
    isNameless: true,
  },
};

export const LEAK = /Zq7?hunter/i;
