- ansible.builtin.import_playbook: playbooks/facts.yml

- name: Join the etcd members
  hosts: etcd
  tags: [etcd]
  vars_files: [tasks/vars.yml]
  tasks:
    - name: Add the member, unless it is listed
      ansible.builtin.raw: >-
        {{ etcdctl }} member list | grep -qF {{ peer_url }} ||
        {{ etcdctl }} member add {{ inventory_hostname }} --peer-urls={{ peer_url }}
      # etcd refuses a change within five seconds of the last.
      register: added
      until: added.rc == 0
      retries: 30
      delay: 1
    - name: Start etcd
      ansible.builtin.raw: lab-machine {{ inventory_hostname }} start-etcd

- name: Join the control planes
  hosts: kube_control_plane
  vars_files: [tasks/vars.yml]
  tasks:
    - name: Issue the API server's certificate
      run_once: true
      ansible.builtin.raw: >-
        mkdir -p {{ kube_config_dir }}/ssl &&
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=api
        -keyout {{ kube_config_dir }}/ssl/apiserver.key -out {{ kube_config_dir }}/ssl/apiserver.crt
        -addext subjectAltName=DNS:{{ groups.kube_control_plane | join(',DNS:') }},IP:{{ control_plane_addresses | join(',IP:') }}
    - ansible.builtin.import_tasks: tasks/join-node.yml

- name: Tell the workers' proxies
  hosts: kube_node
  tags: [nginx]
  vars_files: [tasks/vars.yml]
  tasks:
    - name: Write nginx.conf
      run_once: true
      ansible.builtin.raw: >-
        printf '    server %s:6443;\n' {{ control_plane_addresses | join(' ') }}
        >"$LAB/machine/etc/nginx/nginx.conf"
